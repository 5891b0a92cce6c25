// How programs find the user's language servers. Each server leaves a file with its channel's name in a
// folder that only the user can enter. Programs keep looking there, so either may start first.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <kiln/result.hpp>

namespace kiln::editor_link {

/// Returns the entry, which the caller deletes when it ends. Fails with "editor-link".
[[nodiscard]] Result<std::filesystem::path> add_entry(const std::string& channel);

[[nodiscard]] std::vector<std::filesystem::path> list_entries();

/// Deletes what a server that was killed has left behind.
void remove_stale_entry(const std::filesystem::path& entry, const std::string& channel);

/// The same causes, as warnings with the code "editor-link".
[[nodiscard]] Diagnostics as_link_warnings(Diagnostics errors);

}  // namespace kiln::editor_link
