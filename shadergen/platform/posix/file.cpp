#include "shadergen/platform/file.hpp"

#include <tuple>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shadergen/platform/posix/calls.hpp"
#include "shadergen/platform/temporary_folder.hpp"

namespace kiln::platform {
namespace {

namespace fs = std::filesystem;

Handle open_handle(const fs::path& path, int flags) {
  return Handle(uninterrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0666); }));
}

std::chrono::system_clock::time_point to_time(timespec time) {
  using namespace std::chrono;
  return system_clock::time_point(
      duration_cast<system_clock::duration>(seconds(time.tv_sec) + nanoseconds(time.tv_nsec)));
}

FileStatus to_status(const struct stat& status) {
  constexpr std::uint64_t block_size = 512;
  return {.type = S_ISREG(status.st_mode)   ? fs::file_type::regular
                  : S_ISDIR(status.st_mode) ? fs::file_type::directory
                                            : fs::file_type::unknown,
          .is_read_only = (status.st_mode & S_IWUSR) == 0,
          .size = static_cast<std::uint64_t>(status.st_size),
          .size_on_disk = static_cast<std::uint64_t>(status.st_blocks) * block_size,
          .modified = to_time(status.st_mtim),
          .changed = to_time(status.st_ctim)};
}

/// The only way for a user without privileges to name a file that has no name.
constexpr const char* open_files = "/proc/self/fd/";

}  // namespace

Expected<FileStatus> status_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return system_failure();
  return to_status(status);
}

bool is_locked(const fs::path& /*path*/) { return false; }

Expected<File> File::open(const fs::path& path) {
  File file(open_handle(path, O_RDONLY | O_NONBLOCK));
  struct stat status{};
  if (!file.handle_ || fstat(file.handle_.get(), &status) != 0) return system_failure();
  file.status_ = to_status(status);
  return file;
}

Expected<File> File::overwrite(const fs::path& path) {
  File file(open_handle(path, O_WRONLY | O_TRUNC));
  if (!file.handle_) return system_failure();
  return file;
}

Expected<File> File::draft(const fs::path& folder) {
  static const bool can_name_later = access(open_files, X_OK) == 0;
  File file(can_name_later ? open_handle(folder / ".", O_RDWR | O_TMPFILE) : Handle());
  if (file.handle_) return file;
  // NFS and FAT have no files without names.
  fs::path name = folder / unused_name(".kiln-");
  file.handle_ = open_handle(name, O_RDWR | O_CREAT | O_EXCL);
  if (!file.handle_) return system_failure();
  file.draft_name_ = std::move(name);
  return file;
}

File::File(File&& other) noexcept : File(Handle()) { *this = std::move(other); }

File& File::operator=(File&& other) noexcept {
  std::swap(handle_, other.handle_);
  std::swap(status_, other.status_);
  std::swap(draft_name_, other.draft_name_);
  return *this;
}

File::~File() {
  if (!draft_name_.empty()) unlink(draft_name_.c_str());
}

Expected<std::size_t> File::read_at(std::uint64_t offset, std::span<char> bytes) const {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t size = uninterrupted([&] {
      return pread(handle_.get(), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    });
    if (size < 0) return system_failure();
    if (size == 0) break;
    done += static_cast<std::size_t>(size);
  }
  return done;
}

Expected<void> File::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t size = uninterrupted([&] { return write(handle_.get(), bytes.data(), bytes.size()); });
    if (size < 0) return system_failure();
    bytes.remove_prefix(static_cast<std::size_t>(size));
  }
  return {};
}

Expected<void> File::flush() const {
  // EINVAL is from a file system that has no such step.
  if (uninterrupted([&] { return fsync(handle_.get()); }) != 0 && errno != EINVAL) return system_failure();
  return {};
}

void File::touch() const { futimens(handle_.get(), nullptr); }

Expected<void> File::publish(const fs::path& path) {
  if (struct stat old{}; stat(path.c_str(), &old) == 0) {
    // Only root may give a file away, but a member of its group may keep the group.
    if (fchown(handle_.get(), old.st_uid, old.st_gid) != 0)
      std::ignore = fchown(handle_.get(), static_cast<uid_t>(-1), old.st_gid);
    fchmod(handle_.get(), old.st_mode & ALLPERMS);
  }
  // A link cannot replace a file, so even a nameless draft has a name of its own for an instant.
  if (draft_name_.empty()) {
    fs::path name = path.parent_path() / unused_name(".kiln-");
    const std::string self = open_files + std::to_string(handle_.get());
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0)
      return system_failure();
    draft_name_ = std::move(name);
  }
  if (Expected<void> closed = handle_.close(); !closed) return closed;
  if (rename(draft_name_.c_str(), path.c_str()) != 0) return system_failure();
  draft_name_.clear();
  return {};
}

}  // namespace kiln::platform
