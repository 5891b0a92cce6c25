#include "shadergen/platform/file.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "shadergen/platform/temporary_folder.hpp"
#include "shadergen/platform/windows/calls.hpp"

namespace kiln::platform {
namespace {

namespace fs = std::filesystem;

std::chrono::system_clock::time_point to_time(LARGE_INTEGER time) {
  using namespace std::chrono;
  using Ticks = duration<std::int64_t, std::ratio<1, 10'000'000>>;
  constexpr seconds from_1601_to_1970{11'644'473'600};
  // A file system gives 0 for a time that it does not keep.
  return system_clock::time_point(
      duration_cast<system_clock::duration>(std::max(Ticks(time.QuadPart) - from_1601_to_1970, Ticks(0))));
}

Expected<FileStatus> status_of_open(const Handle& file) {
  if (GetFileType(raw(file)) != FILE_TYPE_DISK) return FileStatus{};
  FILE_BASIC_INFO basic;
  FILE_STANDARD_INFO standard;
  if (!GetFileInformationByHandleEx(raw(file), FileBasicInfo, &basic, sizeof basic) ||
      !GetFileInformationByHandleEx(raw(file), FileStandardInfo, &standard, sizeof standard))
    return system_failure();
  return FileStatus{.type = standard.Directory ? fs::file_type::directory : fs::file_type::regular,
                    .is_read_only = (basic.FileAttributes & FILE_ATTRIBUTE_READONLY) != 0,
                    .size = static_cast<std::uint64_t>(standard.EndOfFile.QuadPart),
                    .size_on_disk = static_cast<std::uint64_t>(standard.AllocationSize.QuadPart),
                    .modified = to_time(basic.LastWriteTime),
                    .changed = std::max(to_time(basic.ChangeTime), to_time(basic.LastWriteTime))};
}

bool set_deleted_on_close(const Handle& file, bool deleted) {
  FILE_DISPOSITION_INFO disposition{static_cast<BOOLEAN>(deleted)};
  return SetFileInformationByHandle(raw(file), FileDispositionInfo, &disposition, sizeof disposition) != 0;
}

bool is_remote(const Handle& file) {
  FILE_REMOTE_PROTOCOL_INFO protocol;
  return GetFileInformationByHandleEx(raw(file), FileRemoteProtocolInfo, &protocol, sizeof protocol) != 0;
}

void copy_permissions(const std::wstring& from, const std::wstring& to) {
  DWORD size = 0;
  GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<char> permissions(size);
  if (size != 0 && GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, permissions.data(), size, &size))
    SetFileSecurityW(to.c_str(), DACL_SECURITY_INFORMATION, permissions.data());
}

/// As POSIX renames: in one step, and those who have the old file open go on reading it.
bool rename_over_open_file(const fs::path& from, const std::wstring& to) {
  // MinGW's headers lack FileRenameInfoEx and its flags.
  constexpr auto extended_rename = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD replace_with_posix_semantics = 0x1 | 0x2;
  const std::size_t name_size = to.size() * sizeof(wchar_t);
  std::vector<char> request(sizeof(FILE_RENAME_INFO) + name_size);
  std::memcpy(request.data(), &replace_with_posix_semantics, sizeof(DWORD));
  reinterpret_cast<FILE_RENAME_INFO*>(request.data())->FileNameLength = static_cast<DWORD>(name_size);
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], to.data(), name_size);
  const Handle file = open_shared(from, DELETE);
  return file && SetFileInformationByHandle(raw(file), extended_rename, request.data(),
                                            static_cast<DWORD>(request.size()));
}

/// Returns the error, if any.
DWORD replace_file(const fs::path& draft, const fs::path& path) {
  const std::wstring from = extended(draft);
  const std::wstring to = extended(path);
  if (rename_over_open_file(draft, to) || MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING))
    return ERROR_SUCCESS;
  const DWORD error = GetLastError();
  if (error != ERROR_ACCESS_DENIED) return error;
  // FAT and file servers cannot replace a file that is open, but can move it aside. It goes when it is
  // closed.
  const std::wstring aside = extended(path.parent_path() / unused_name(".kiln-"));
  if (!MoveFileExW(to.c_str(), aside.c_str(), 0))
    return GetLastError() == ERROR_SHARING_VIOLATION ? ERROR_SHARING_VIOLATION : error;
  if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) {
    DeleteFileW(aside.c_str());
    return ERROR_SUCCESS;
  }
  const DWORD second_error = GetLastError();
  MoveFileExW(aside.c_str(), to.c_str(), 0);
  return second_error;
}

}  // namespace

Expected<FileStatus> status_of(const fs::path& path) {
  // Opening a named pipe, if only to look, would use up its server.
  if (extended(path).starts_with(LR"(\\.\)")) return FileStatus{};
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  return file ? status_of_open(file) : system_failure();
}

bool is_locked(const fs::path& path) {
  const Handle file = open_shared(path, GENERIC_READ);
  return !file && GetLastError() == ERROR_SHARING_VIOLATION;
}

Expected<File> File::open(const fs::path& path) {
  File file{Handle()};
  DWORD error = ERROR_SUCCESS;
  wait_out_locks([&] {
    file.handle_ = open_shared(path, GENERIC_READ);
    error = GetLastError();
    return file.handle_ || error != ERROR_SHARING_VIOLATION;
  });
  if (!file.handle_) return system_failure(error);
  const Expected<FileStatus> status = status_of_open(file.handle_);
  if (!status) return tl::unexpected(status.error());
  file.status_ = *status;
  return file;
}

Expected<File> File::overwrite(const fs::path& path) {
  File file(open_shared(path, GENERIC_WRITE));
  if (!file.handle_) return system_failure();
  return file;
}

Expected<File> File::draft(const fs::path& folder) {
  fs::path name = folder / unused_name(".kiln-");
  File file(open_shared(name, GENERIC_READ | GENERIC_WRITE | DELETE, CREATE_NEW));
  if (!file.handle_) return system_failure();
  file.draft_name_ = std::move(name);
  // Some file servers refuse to write to a file that is marked so.
  if (!is_remote(file.handle_)) set_deleted_on_close(file.handle_, true);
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
  (void)handle_.close();
  if (!draft_name_.empty()) DeleteFileW(extended(draft_name_).c_str());
}

Expected<std::size_t> File::read_at(std::uint64_t offset, std::span<char> bytes) const {
  constexpr std::size_t most_at_once = std::size_t{16} << 20;
  std::size_t done = 0;
  while (done < bytes.size()) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset + done);
    place.OffsetHigh = static_cast<DWORD>((offset + done) >> 32);
    DWORD size = 0;
    DWORD error = ERROR_SUCCESS;
    wait_out_locks([&] {
      const auto wanted = static_cast<DWORD>(std::min(bytes.size() - done, most_at_once));
      error = ReadFile(raw(handle_), &bytes[done], wanted, &size, &place) ? ERROR_SUCCESS : GetLastError();
      return error != ERROR_LOCK_VIOLATION;
    });
    if (error != ERROR_SUCCESS && error != ERROR_HANDLE_EOF) return system_failure(error);
    if (size == 0) break;
    done += size;
  }
  return done;
}

Expected<void> File::append(std::string_view bytes) const {
  // Unlike pread, a read at an offset moves the file's position.
  if (!draft_name_.empty()) SetFilePointerEx(raw(handle_), {}, nullptr, FILE_END);
  return write_all(raw(handle_), bytes);
}

Expected<void> File::flush() const {
  // That error is from a file system that has no such step.
  if (!FlushFileBuffers(raw(handle_)) && GetLastError() != ERROR_INVALID_FUNCTION) return system_failure();
  return {};
}

void File::touch() const {
  const Handle again(reinterpret_cast<Handle::Native>(ReOpenFile(
      raw(handle_), FILE_WRITE_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0)));
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  if (again) SetFileTime(raw(again), nullptr, nullptr, &now);
}

Expected<void> File::publish(const fs::path& path) {
  set_deleted_on_close(handle_, false);
  if (Expected<void> closed = handle_.close(); !closed) return closed;
  copy_permissions(extended(path), extended(draft_name_));
  DWORD error = ERROR_SUCCESS;
  wait_out_locks([&] {
    error = replace_file(draft_name_, path);
    return error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED;
  });
  if (error != ERROR_SUCCESS) return system_failure(error);
  draft_name_.clear();
  return {};
}

}  // namespace kiln::platform
