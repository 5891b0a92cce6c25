#include "tools/kiln/new_files.hpp"

#include <functional>
#include <set>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::cli {

namespace fs = std::filesystem;

Result<void> write_new_files(const NewFiles& files, std::string_view refusal) {
  for (const auto& [path, bytes] : files) {
    // A path that goes through an absent folder and back by ".." leads to a file once that folder is made.
    if (platform::is_taken(path) || platform::is_taken(platform::real_path(path)))
      return fail(codes::file_exists, "it exists already, " + std::string(refusal), to_utf8(path));
  }
  // In this order a folder comes after what it holds.
  std::set<fs::path, std::greater<>> made;
  for (const auto& [path, bytes] : files) {
    for (fs::path entry = platform::real_path(path);
         !platform::below_root(entry).empty() && !platform::is_taken(entry); entry = entry.parent_path())
      made.insert(entry);
    Result<void> written = make_folder_for(path);
    if (written) written = save_file(path, bytes);
    if (written) continue;
    for (const fs::path& entry : made) (void)platform::remove_entry(entry);
    return written;
  }
  return {};
}

std::string list_paths(const NewFiles& files) {
  std::string list;
  for (const auto& [path, bytes] : files) list += to_utf8(path) + '\n';
  return list;
}

}  // namespace kiln::cli
