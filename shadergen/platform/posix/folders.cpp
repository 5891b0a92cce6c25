#include "shadergen/platform/folders.hpp"

#include <sys/stat.h>

#include "shadergen/platform/posix/calls.hpp"

namespace kiln::platform {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::optional<fs::path> link_target(const fs::path& path) {
  std::error_code not_a_link;
  fs::path target = fs::read_symlink(path, not_a_link);
  return not_a_link ? std::nullopt : std::optional(std::move(target));
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return fs::equivalent(one, other, ignored);
}

Expected<std::vector<FolderEntry>> list_folder(const fs::path& folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; at != end; at.increment(error)) {
    std::error_code broken;
    entries.push_back({at->path(), at->is_directory(broken)});
  }
  if (error) return tl::unexpected(error);
  return entries;
}

Expected<void> make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return tl::unexpected(error);
  return {};
}

Expected<void> make_private_folder(const fs::path& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) != 0) return system_failure();
  return {};
}

Expected<bool> remove_entry(const fs::path& path) {
  std::error_code error;
  const bool removed = fs::remove(path, error);
  if (error) return tl::unexpected(error);
  return removed;
}

void remove_tree(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

}  // namespace kiln::platform
