#include "shadergen/platform/paths.hpp"

#include <kiln/utf8_path.hpp>

namespace kiln {

// A path is any bytes here, so one in another encoding still names its file.
std::filesystem::path utf8_path(std::string_view text) { return text; }

std::string to_utf8(const std::filesystem::path& path) { return path.native(); }

namespace platform {

namespace fs = std::filesystem;

fs::path root_of(const fs::path& path) { return path.root_path(); }

fs::path below_root(const fs::path& path) { return path.relative_path(); }

fs::path normal_path(const fs::path& path) { return path.lexically_normal(); }

fs::path absolute_path(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored);
}

fs::path real_path(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

fs::path relative_path(const fs::path& path, const fs::path& folder) {
  return path.lexically_relative(folder);
}

fs::path joined(const fs::path& folder, const fs::path& name) { return folder / name; }

fs::path joined_as_on_disk(const fs::path& folder, const fs::path& name) { return folder / name; }

std::string name_key(std::string name) { return name; }

std::string path_argument(const fs::path& path) { return path.native(); }

std::string path_for_library(const fs::path& path) { return path.native(); }

}  // namespace platform
}  // namespace kiln
