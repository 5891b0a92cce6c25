#include "shadergen/platform/windows/calls.hpp"

#include <algorithm>
#include <array>

#include "shadergen/platform/paths.hpp"

namespace kiln::platform {
namespace {

/// The standard library's would be in the program's code page.
class Win32Category final : public std::error_category {
 public:
  [[nodiscard]] const char* name() const noexcept override { return "win32"; }

  [[nodiscard]] std::string message(int error) const override {
    if (error == ERROR_SHARING_VIOLATION) return "another program has it open and locked";
    if (error == ERROR_BAD_ARGUMENTS)
      return "a .bat or .cmd script cannot be given a double quote or a line break";
    std::array<wchar_t, 512> text{};
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                   static_cast<DWORD>(error), 0, text.data(), static_cast<DWORD>(text.size()), nullptr);
    std::string message = from_wide(text.data());
    message.erase(message.find_last_not_of(". \r\n") + 1);
    return message.empty() ? "Windows error " + std::to_string(error) : message;
  }
};

std::error_code to_error_code(DWORD error) {
  static const Win32Category category;
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
      return std::make_error_code(std::errc::no_such_file_or_directory);
    case ERROR_DIRECTORY:
      return std::make_error_code(std::errc::not_a_directory);
    case ERROR_ACCESS_DENIED:
      return std::make_error_code(std::errc::permission_denied);
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
      return std::make_error_code(std::errc::file_exists);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return std::make_error_code(std::errc::no_space_on_device);
    default:
      return {static_cast<int>(error), category};
  }
}

constexpr std::wstring_view local_prefix = LR"(\\?\)";
constexpr std::wstring_view network_prefix = LR"(\\?\UNC\)";

}  // namespace

tl::unexpected<std::error_code> system_failure(DWORD error) { return tl::unexpected(to_error_code(error)); }

std::wstring to_wide(std::string_view utf8) {
  const auto size = static_cast<int>(utf8.size());
  std::wstring wide(utf8.size(), L'\0');
  wide.resize(
      static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, wide.data(), size)));
  return wide;
}

std::string from_wide(std::wstring_view wide) {
  std::string utf8(wide.size() * 3, '\0');
  utf8.resize(static_cast<std::size_t>(WideCharToMultiByte(CP_UTF8, 0, wide.data(),
                                                           static_cast<int>(wide.size()), utf8.data(),
                                                           static_cast<int>(utf8.size()), nullptr, nullptr)));
  return utf8;
}

std::wstring extended(const std::filesystem::path& path) {
  std::wstring full = absolute_path(path).native();
  // A device, such as NUL, has a prefix of its own.
  if (full.empty() || full.starts_with(LR"(\\.\)") || full.starts_with(local_prefix)) return full;
  return full.starts_with(LR"(\\)") ? full.replace(0, 2, network_prefix) : full.insert(0, local_prefix);
}

std::filesystem::path without_prefix(std::wstring_view path) {
  if (path.starts_with(network_prefix))
    return std::wstring(LR"(\\)").append(path.substr(network_prefix.size()));
  const bool has_drive = path.starts_with(local_prefix) && path.substr(local_prefix.size()).find(L':') == 1;
  return has_drive ? path.substr(local_prefix.size()) : path;
}

Handle open_shared(const std::filesystem::path& path, DWORD access, DWORD creation, DWORD flags) {
  const std::wstring name = extended(path);
  return Handle(reinterpret_cast<Handle::Native>(
      CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                  creation, flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr)));
}

Expected<void> write_all(HANDLE file, std::string_view bytes) {
  constexpr std::size_t most_at_once = std::size_t{16} << 20;
  for (DWORD size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
    if (!WriteFile(file, bytes.data(), static_cast<DWORD>(std::min(bytes.size(), most_at_once)), &size,
                   nullptr))
      return system_failure();
  }
  return {};
}

}  // namespace kiln::platform
