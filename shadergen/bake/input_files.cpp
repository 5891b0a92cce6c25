#include "shadergen/bake/input_files.hpp"

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::bake {

const InputFiles::InputFile& InputFiles::get(const std::filesystem::path& path) {
  std::unique_lock lock(mutex_);
  if (const auto found = files_.find(to_utf8(path)); found != files_.end()) return found->second;
  std::string link_target = link_target_of(path.parent_path());
  lock.unlock();
  if (platform::is_link(path)) link_target += to_utf8(platform::real_path(path));

  InputFile file{.bytes = read_ ? read_(path) : read_file(path)};
  file.digest = digest_of(digest_bytes(file.bytes ? *file.bytes : file.bytes.error().front().code),
                          file.bytes.has_value(), link_target);
  lock.lock();
  // If another thread was quicker, its reading stands.
  return files_.try_emplace(to_utf8(path), std::move(file)).first->second;
}

/// Empty unless there is a link on the way.
std::string InputFiles::link_target_of(const std::filesystem::path& folder) {
  if (platform::below_root(folder).empty()) return {};
  if (const auto found = link_targets_.find(to_utf8(folder)); found != link_targets_.end())
    return found->second;
  std::string target =
      platform::is_link(folder) ? to_utf8(platform::real_path(folder)) : link_target_of(folder.parent_path());
  return link_targets_[to_utf8(folder)] = std::move(target);
}

}  // namespace kiln::bake
