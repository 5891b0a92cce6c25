#include "shadergen/platform/temporary_folder.hpp"

#include <mutex>
#include <random>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::platform {

std::filesystem::path unused_name(std::string_view prefix) {
  // Opening the device asks the processor what it can do, which is slow in a virtual machine.
  static std::random_device random;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return utf8_path(fmt::format("{}{:08x}{:08x}", prefix, random(), random()));
}

Expected<TemporaryFolder> TemporaryFolder::make() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (error) return tl::unexpected(error);
  std::filesystem::path path = absolute_path(parent) / unused_name("kiln-");
  return make_private_folder(path).map([&] { return TemporaryFolder(std::move(path)); });
}

TemporaryFolder::~TemporaryFolder() {
  if (!path_.empty()) remove_tree(path_);
}

}  // namespace kiln::platform
