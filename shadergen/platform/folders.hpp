// What std::filesystem asks of the disk. On Windows that fails past 260 characters unless both the machine
// and the program opt in, and MinGW's knows no links. These never throw.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "shadergen/platform/expected.hpp"

namespace kiln::platform {

inline constexpr bool is_windows = std::filesystem::path::preferred_separator == '\\';
/// On Windows they take a privilege, and build tools do not follow them.
inline constexpr bool can_make_links = !is_windows;
/// Windows tells whoever watches a folder's parent that the folder has changed when one of its entries has.
inline constexpr bool folders_change_with_entries = is_windows;

// These three follow links.
[[nodiscard]] bool is_present(const std::filesystem::path& path);
[[nodiscard]] bool is_folder(const std::filesystem::path& path);
[[nodiscard]] bool is_plain_file(const std::filesystem::path& path);

/// What a symbolic link or a junction holds. Nothing for any other path.
[[nodiscard]] std::optional<std::filesystem::path> link_target(const std::filesystem::path& path);
[[nodiscard]] inline bool is_link(const std::filesystem::path& path) { return link_target(path).has_value(); }

/// Even a link that leads nowhere takes up its name.
[[nodiscard]] inline bool is_taken(const std::filesystem::path& path) {
  return is_present(path) || is_link(path);
}

/// False if either is absent.
[[nodiscard]] bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

struct FolderEntry {
  std::filesystem::path path;
  /// Or a link to one.
  bool is_folder = false;
};

/// In no order.
[[nodiscard]] Expected<std::vector<FolderEntry>> list_folder(const std::filesystem::path& folder);

/// With those on the way to it.
[[nodiscard]] Expected<void> make_folder(const std::filesystem::path& folder);

/// One that only this user can enter. It fails if the name is taken.
[[nodiscard]] Expected<void> make_private_folder(const std::filesystem::path& folder);

/// Deletes a file, a link or an empty folder. Returns whether there was one.
Expected<bool> remove_entry(const std::filesystem::path& path);

/// Deletes as much as it can, and follows no link.
void remove_tree(const std::filesystem::path& path);

}  // namespace kiln::platform
