#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

#include "shadergen/platform/expected.hpp"

namespace kiln::platform {

/// `prefix` and 64 random bits.
[[nodiscard]] std::filesystem::path unused_name(std::string_view prefix);

/// A new folder that only this user can enter. It is deleted with all that it holds.
class TemporaryFolder {
 public:
  [[nodiscard]] static Expected<TemporaryFolder> make();

  TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~TemporaryFolder();

  /// Absolute.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

}  // namespace kiln::platform
