// The files of one bake. Each is read once, so what is hashed is what is compiled, whoever saves meanwhile.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>

#include "shadergen/bake/digest.hpp"

namespace kiln::bake {

/// A path that a compile tried, and what it found there.
struct FileDigest {
  std::string path;
  Digest digest;

  bool operator==(const FileDigest&) const = default;
};

void fields(auto& archive, FileDigest& value) { archive(value.path, value.digest); }

/// Any number of threads may use it.
class InputFiles {
 public:
  struct InputFile {
    Result<std::string> bytes;
    /// It also changes with where a link on the way leads, since ".." and `#pragma once` go by that.
    Digest digest;

    [[nodiscard]] bool is_absent() const { return !bytes && has_code(bytes.error(), codes::file_missing); }
  };

  /// With an empty `read`, they come from the disk.
  explicit InputFiles(FileReader read = {}) : read_(std::move(read)) {}

  /// The reference lasts as long as this object.
  const InputFile& get(const std::filesystem::path& path);

  /// Only once the threads are done.
  [[nodiscard]] const std::map<std::string, InputFile>& files() const { return files_; }

 private:
  std::string link_target_of(const std::filesystem::path& folder);

  FileReader read_;
  std::mutex mutex_;
  std::map<std::string, InputFile> files_;
  std::unordered_map<std::string, std::string> link_targets_;
};

}  // namespace kiln::bake
