#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <kiln/detail/picture_folders.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/this_program.hpp"

namespace kiln::detail {

bool is_picture_file(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 10> extensions{".png", ".jpg",  ".jpeg", ".hdr", ".exr",
                                                        ".dds", ".ktx2", ".tga",  ".bmp", ".gif"};
  return std::ranges::count(extensions, lower_case_extension(file)) != 0;
}

Result<std::vector<FolderItem>> folder_items(const std::filesystem::path& folder) {
  const auto entries = platform::list_folder(folder);
  if (!entries)
    return fail(codes::file_unreadable, "cannot list the folder: " + entries.error().message(),
                to_utf8(folder));
  std::vector<FolderItem> items;
  for (const auto& [path, is_folder] : *entries) {
    if (std::string name = to_utf8(path.filename()); !name.starts_with('.'))
      items.push_back({path, std::move(name), is_folder});
  }
  std::ranges::sort(items, {},
                    [](const FolderItem& item) { return std::pair(!item.is_folder, lower_case(item.name)); });
  return items;
}

Result<FolderItem> find_item(const std::filesystem::path& folder, std::string_view typed) {
  std::string text(trimmed(typed));
  if (text.size() >= 2 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front())
    text = text.substr(1, text.size() - 2);
  if (text == "~" || text.starts_with("~/"))
    text.replace(0, 1,
                 platform::environment_variable(platform::is_windows ? "USERPROFILE" : "HOME").value_or("~"));
  std::filesystem::path path = platform::normal_path(
      platform::joined(platform::absolute_path(folder.empty() ? "." : folder), utf8_path(text)));
  if (!path.has_filename() && path != platform::root_of(path)) path = path.parent_path();
  if (!platform::is_present(path))
    return fail(codes::file_missing, fmt::format("there is no file or folder '{}'", to_utf8(path)));
  return FolderItem{path, to_utf8(path.filename()), platform::is_folder(path)};
}

}  // namespace kiln::detail
