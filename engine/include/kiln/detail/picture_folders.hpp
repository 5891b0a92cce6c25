// What the inspector's file picker asks of the disk. Hosts compile the inspector themselves.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>

namespace kiln::detail {

/// Whether its name ends as those of the pictures that Kiln reads do, in any letter case.
[[nodiscard]] bool is_picture_file(const std::filesystem::path& file);

struct FolderItem {
  std::filesystem::path path;
  std::string name;
  bool is_folder = false;
};

/// Folders come first, and then each kind is in the order of names, whatever their letter case. Hidden
/// entries are left out.
[[nodiscard]] Result<std::vector<FolderItem>> folder_items(const std::filesystem::path& folder);

/// What a path leads to from `folder`, with an absolute path. It may be as people paste them: in quotes, or
/// starting with "~/".
[[nodiscard]] Result<FolderItem> find_item(const std::filesystem::path& folder, std::string_view typed);

}  // namespace kiln::detail
