// The files that a runtime compiles, for tools that edit them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <kiln/result.hpp>

namespace kiln {

/// Any thread may call it.
class SourceFiles {
 public:
  /// From the host's file system or else the disk, whatever is being previewed.
  [[nodiscard]] virtual Result<std::string> read(const std::filesystem::path& file) const = 0;
  /// To the disk, atomically, or else through RuntimeDesc::write_file.
  [[nodiscard]] virtual Result<void> write(const std::filesystem::path& file, std::string_view bytes) = 0;
  /// Pipelines see these bytes in place of the file's, until it is called with none. Their errors are not
  /// logged, since text that is being typed is wrong most of the time.
  virtual void preview(const std::filesystem::path& file, std::optional<std::string> bytes) = 0;
  /// Lets the runtime move the process when a branch switch deletes its current folder and makes it again.
  virtual void follow_current_folder() = 0;

 protected:
  ~SourceFiles() = default;
};

}  // namespace kiln
