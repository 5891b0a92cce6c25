#pragma once

#include <cstdint>
#include <filesystem>

#include <kiln/result.hpp>

namespace kiln::app {

/// Starts the command in KILN_EDITOR, or else xdg-open, and does not wait for it. The command is split at
/// spaces, and no shell reads it. In its words {file} and {line} are filled in; with no {file}, the file
/// comes last.
[[nodiscard]] Result<void> open_in_editor(const std::filesystem::path& file, std::uint32_t line);

}  // namespace kiln::app
