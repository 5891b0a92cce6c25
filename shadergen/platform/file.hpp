// Files, where the standard library falls short: reads by many threads at once, and whole replacement.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "shadergen/platform/handle.hpp"

namespace kiln::platform {

struct FileStatus {
  /// `regular`, `directory`, or `unknown` for all others.
  std::filesystem::file_type type = std::filesystem::file_type::unknown;
  bool is_read_only = false;
  std::uint64_t size = 0;
  /// In whole blocks.
  std::uint64_t size_on_disk = 0;
  std::chrono::system_clock::time_point modified;
  /// Also moved on by a rename, and no program can set it back.
  std::chrono::system_clock::time_point changed;
};

/// Follows links.
[[nodiscard]] Expected<FileStatus> status_of(const std::filesystem::path& path);

/// Whether the error says that a path leads to nothing.
[[nodiscard]] inline bool means_absent(std::error_code error) {
  return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory;
}

/// Whether another program keeps readers out of the file, as editors on Windows do while they save.
[[nodiscard]] bool is_locked(const std::filesystem::path& path);

/// No program that this one starts inherits it.
class File {
 public:
  /// To read. It waits a moment for a lock, but never for a named pipe. Other programs may still write,
  /// replace and delete the file.
  [[nodiscard]] static Expected<File> open(const std::filesystem::path& path);
  /// To write to what exists and cannot be replaced, such as a device.
  [[nodiscard]] static Expected<File> overwrite(const std::filesystem::path& path);
  /// To write and read back. It vanishes unless it is published. Where the file system allows it has no name
  /// until then, so that not even a kill leaves it behind.
  [[nodiscard]] static Expected<File> draft(const std::filesystem::path& folder);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  /// As it was when `open` opened it.
  [[nodiscard]] const FileStatus& status() const { return status_; }

  /// Returns how much it read, which is less than asked only at the end. Threads may call it at once.
  [[nodiscard]] Expected<std::size_t> read_at(std::uint64_t offset, std::span<char> bytes) const;
  [[nodiscard]] Expected<void> append(std::string_view bytes) const;
  /// Waits until the disk has what was appended.
  [[nodiscard]] Expected<void> flush() const;
  /// Sets its time to now, if that is permitted.
  void touch() const;

  /// Closes a draft and, in one step, gives it a path in its folder. It takes the permissions of a file that
  /// it replaces, and the owner too if that is permitted. On Windows it fails, after a moment, if another
  /// program has that file open and forbids this.
  [[nodiscard]] Expected<void> publish(const std::filesystem::path& path);

 private:
  explicit File(Handle handle) : handle_(std::move(handle)) {}

  Handle handle_;
  FileStatus status_;
  /// Empty unless this is a draft that has a name.
  std::filesystem::path draft_name_;
};

}  // namespace kiln::platform
