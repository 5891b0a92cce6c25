#include "engine/runtime/source_files.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"

namespace kiln::runtime {
namespace {

auto is_preview_of(const std::filesystem::path& file) {
  return [file, real = watch::real_path(file)](const auto& preview) {
    return preview.first == file || (!real.empty() && watch::real_path(preview.first) == real);
  };
}

}  // namespace

Result<std::string> FileOverlay::read(const std::filesystem::path& file) const {
  return desc_.read_file ? desc_.read_file(file) : read_file(file);
}

Result<void> FileOverlay::write(const std::filesystem::path& file, std::string_view bytes) {
  if (desc_.write_file) return desc_.write_file(file, bytes).map([&] { reloader_.watcher().changed(file); });
  if (desc_.read_file)
    return fail(codes::file_unwritable,
                "it comes from the host's own file system, and RuntimeDesc::write_file is not set",
                to_utf8(file));
  // A branch switch may have taken the folder from under the unsaved text.
  return make_folder_for(file).and_then([&] { return save_file(file, bytes); });
}

void FileOverlay::preview(const std::filesystem::path& file, std::optional<std::string> bytes) {
  {
    const std::lock_guard lock(mutex_);
    const std::size_t ended = std::erase_if(previews_, is_preview_of(file));
    if (!bytes && ended == 0) return;
    if (bytes) previews_[file] = std::move(*bytes);
  }
  reloader_.watcher().changed(file);
}

std::optional<std::string> FileOverlay::preview_of(const std::filesystem::path& file) const {
  const std::lock_guard lock(mutex_);
  if (previews_.empty()) return std::nullopt;
  const auto found = std::ranges::find_if(previews_, is_preview_of(file));
  return found != previews_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace kiln::runtime
