#include "shadergen/platform/pipes.hpp"

#include <array>
#include <cstddef>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/windows/calls.hpp"

// After <windows.h>.
#include <aclapi.h>

namespace kiln::platform {
namespace {

constexpr std::string_view pipe_prefix = R"(\\.\pipe\)";

/// What an elevated process makes belongs to the administrators, which its token names as its owner.
bool is_this_user(PSID owner) {
  HANDLE token = nullptr;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return false;
  alignas(TOKEN_USER) std::array<std::byte, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> answer{};
  const auto ask = [&](TOKEN_INFORMATION_CLASS what) {
    DWORD size = 0;
    return GetTokenInformation(token, what, answer.data(), static_cast<DWORD>(answer.size()), &size) != 0;
  };
  const bool matches =
      (ask(TokenUser) && EqualSid(owner, reinterpret_cast<TOKEN_USER*>(answer.data())->User.Sid)) ||
      (ask(TokenOwner) && EqualSid(owner, reinterpret_cast<TOKEN_OWNER*>(answer.data())->Owner));
  CloseHandle(token);
  return matches;
}

}  // namespace

// By default only a pipe's creator and administrators may write to it, or add an instance to it.
Expected<std::string> private_pipe_name(const TemporaryFolder& folder) {
  return std::string(pipe_prefix) + to_utf8(folder.path().filename());
}

Expected<bool> is_pipe_name_private(const std::string& name) {
  if (!name.starts_with(pipe_prefix)) return false;
  // Only a client can ask. This one is anonymous, so that the listener cannot act as the user.
  const HANDLE pipe = CreateFileW(to_wide(name).c_str(), READ_CONTROL, 0, nullptr, OPEN_EXISTING,
                                  SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, nullptr);
  if (pipe == INVALID_HANDLE_VALUE) {
    const DWORD error = GetLastError();
    if (error == ERROR_FILE_NOT_FOUND || error == ERROR_ACCESS_DENIED) return false;
    return system_failure(error);
  }
  PSID owner = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  const DWORD error = GetSecurityInfo(pipe, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr,
                                      nullptr, nullptr, &descriptor);
  CloseHandle(pipe);
  if (error != ERROR_SUCCESS) return system_failure(error);
  // Windows gives every pipe an owner. Wine gives none, but there each user has pipes of their own.
  const bool is_own = owner == nullptr || is_this_user(owner);
  LocalFree(descriptor);
  return is_own;
}

// The pipe has gone with its listener.
void remove_pipe_remains(const std::string& name) {
  const std::filesystem::path folder = utf8_path(name).filename();
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (!error && to_utf8(folder).starts_with("kiln-")) (void)remove_entry(parent / folder);
}

// Windows sends no signal for a closed pipe, and gives the console's events a thread of their own.
void block_signals_on_this_thread() {}

}  // namespace kiln::platform
