#pragma once

#include <filesystem>
#include <string_view>

#include "shadergen/platform/temporary_folder.hpp"

namespace kiln::test {

/// A path in the checkout.
std::filesystem::path source_path(const std::filesystem::path& relative);

/// A folder that lasts as long as the object. Its name has a space and an accent, as users' folders do.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  /// Writes in place, as simple editors do, after making any missing folders. Returns the full path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  platform::TemporaryFolder parent_;
  std::filesystem::path path_;
};

}  // namespace kiln::test
