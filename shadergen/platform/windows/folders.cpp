#include "shadergen/platform/folders.hpp"

#include <array>
#include <cstring>

#include "shadergen/platform/file.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/windows/calls.hpp"

// After <windows.h>.
#include <sddl.h>
#include <winioctl.h>

namespace kiln::platform {
namespace {

namespace fs = std::filesystem;

/// REPARSE_DATA_BUFFER for links, which only the driver kit declares.
struct ReparseData {
  ULONG tag;
  USHORT size;
  USHORT reserved;
  USHORT target_offset;
  USHORT target_size;
  USHORT label_offset;
  USHORT label_size;
  /// In a symbolic link, four bytes of flags come first.
  std::array<wchar_t, MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)> names;
};

bool has_attribute(const fs::path& path, DWORD attribute) {
  const DWORD attributes = GetFileAttributesW(extended(path).c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

fs::file_type type_of(const fs::path& path) {
  const Expected<FileStatus> status = status_of(path);
  return status ? status->type : fs::file_type::none;
}

/// ReFS needs all 128 bits, and FAT and some servers have only 64.
std::optional<FILE_ID_INFO> identity_of(const Handle& file) {
  FILE_ID_INFO identity{};
  if (GetFileInformationByHandleEx(raw(file), FileIdInfo, &identity, sizeof identity)) return identity;
  BY_HANDLE_FILE_INFORMATION info;
  if (!GetFileInformationByHandle(raw(file), &info)) return std::nullopt;
  identity.VolumeSerialNumber = info.dwVolumeSerialNumber;
  const std::array index{info.nFileIndexLow, info.nFileIndexHigh};
  std::memcpy(&identity.FileId, index.data(), sizeof index);
  return identity;
}

}  // namespace

bool is_present(const fs::path& path) { return type_of(path) != fs::file_type::none; }

bool is_folder(const fs::path& path) { return type_of(path) == fs::file_type::directory; }

bool is_plain_file(const fs::path& path) { return type_of(path) == fs::file_type::regular; }

std::optional<fs::path> link_target(const fs::path& path) {
  if (!has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT)) return std::nullopt;
  const Handle link = open_shared(path, 0, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
  ReparseData data{};
  DWORD size = 0;
  if (!link ||
      !DeviceIoControl(raw(link), FSCTL_GET_REPARSE_POINT, nullptr, 0, &data, sizeof data, &size, nullptr))
    return std::nullopt;
  // Other tags mark files that stand for themselves, such as OneDrive's.
  if (data.tag != IO_REPARSE_TAG_SYMLINK && data.tag != IO_REPARSE_TAG_MOUNT_POINT) return std::nullopt;
  const std::size_t start =
      data.target_offset / sizeof(wchar_t) + (data.tag == IO_REPARSE_TAG_SYMLINK ? 2 : 0);
  std::wstring target(std::wstring_view(data.names.data(), data.names.size())
                          .substr(std::min(start, data.names.size()), data.target_size / sizeof(wchar_t)));
  // A folder on which a volume is mounted is that volume's only name.
  if (target.starts_with(LR"(\??\Volume{)")) return std::nullopt;
  if (target.starts_with(LR"(\??\)")) target[1] = L'\\';
  return without_prefix(target);
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  // An identity holds only while its file is open.
  const Handle first = open_shared(one, 0);
  const Handle second = open_shared(other, 0);
  if (!first || !second) return false;
  const std::array identities{identity_of(first), identity_of(second)};
  return identities[0] && identities[1] &&
         std::memcmp(&*identities[0], &*identities[1], sizeof(FILE_ID_INFO)) == 0;
}

Expected<std::vector<FolderEntry>> list_folder(const fs::path& folder) {
  std::vector<FolderEntry> entries;
  WIN32_FIND_DATAW entry;
  const std::wstring pattern = extended(folder / "*");
  const HANDLE search = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch,
                                         nullptr, FIND_FIRST_EX_LARGE_FETCH);
  if (search == INVALID_HANDLE_VALUE) {
    // The root of an empty drive has not even "." and "..".
    if (GetLastError() == ERROR_FILE_NOT_FOUND) return entries;
    return system_failure();
  }
  do {
    const std::wstring_view name = entry.cFileName;
    if (name != L"." && name != L"..")
      entries.push_back({folder / name, (entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0});
  } while (FindNextFileW(search, &entry));
  const DWORD end = GetLastError();
  FindClose(search);
  if (end != ERROR_NO_MORE_FILES) return system_failure(end);
  return entries;
}

Expected<void> make_folder(const fs::path& folder) {
  if (is_folder(folder)) return {};
  const fs::path whole = absolute_path(folder);
  fs::path reached = root_of(whole);
  for (const fs::path& part : below_root(whole)) {
    reached /= part;
    if (CreateDirectoryW(extended(reached).c_str(), nullptr)) continue;
    const DWORD error = GetLastError();
    if (!is_folder(reached)) return system_failure(error == ERROR_ALREADY_EXISTS ? ERROR_DIRECTORY : error);
  }
  return {};
}

Expected<void> make_private_folder(const fs::path& folder) {
  // Its owner and the system may do anything with it and with all that it holds. Nothing is inherited.
  SECURITY_ATTRIBUTES security{.nLength = sizeof security};
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(
          L"D:P(A;OICI;FA;;;OW)(A;OICI;FA;;;SY)", SDDL_REVISION_1, &security.lpSecurityDescriptor, nullptr))
    return system_failure();
  const DWORD error = CreateDirectoryW(extended(folder).c_str(), &security) ? ERROR_SUCCESS : GetLastError();
  LocalFree(security.lpSecurityDescriptor);
  if (error != ERROR_SUCCESS) return system_failure(error);
  return {};
}

Expected<bool> remove_entry(const fs::path& path) {
  const std::wstring name = extended(path);
  const bool is_directory = has_attribute(path, FILE_ATTRIBUTE_DIRECTORY);
  if (is_directory ? RemoveDirectoryW(name.c_str()) : DeleteFileW(name.c_str())) return true;
  const tl::unexpected<std::error_code> failure = system_failure();
  if (means_absent(failure.value())) return false;
  return failure;
}

void remove_tree(const fs::path& path) {
  if (is_folder(path) && !has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT)) {
    for (const FolderEntry& entry : list_folder(path).value_or(std::vector<FolderEntry>()))
      remove_tree(entry.path);
  }
  if (has_attribute(path, FILE_ATTRIBUTE_READONLY))
    SetFileAttributesW(extended(path).c_str(), FILE_ATTRIBUTE_NORMAL);
  (void)remove_entry(path);
}

}  // namespace kiln::platform
