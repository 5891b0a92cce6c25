// The conventions of Win32 calls.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <thread>

#include <windows.h>

#include "shadergen/platform/handle.hpp"

namespace kiln::platform {

/// Errors that POSIX has too become `std::errc`. The others' messages are in UTF-8.
tl::unexpected<std::error_code> system_failure(DWORD error = GetLastError());

[[nodiscard]] std::wstring to_wide(std::string_view utf8);
[[nodiscard]] std::string from_wide(std::wstring_view wide);

/// For a call that fills a buffer, or else returns the size that it needs. Empty if it fails.
std::wstring filled_text(const auto& call) {
  std::wstring text(MAX_PATH, L'\0');
  DWORD size = 0;
  while ((size = call(text.data(), static_cast<DWORD>(text.size()))) >= text.size())
    text.resize(std::size_t{size} * 2);
  text.resize(size);
  return text;
}

/// The absolute path with the prefix `\\?\`, which lifts the limit of 260 characters in any program.
[[nodiscard]] std::wstring extended(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path without_prefix(std::wstring_view path);

/// Opens a file or a folder, and leaves other programs free to do anything with it.
[[nodiscard]] Handle open_shared(const std::filesystem::path& path, DWORD access,
                                 DWORD creation = OPEN_EXISTING, DWORD flags = 0);

[[nodiscard]] inline HANDLE raw(const Handle& handle) { return reinterpret_cast<HANDLE>(handle.get()); }

[[nodiscard]] Expected<void> write_all(HANDLE file, std::string_view bytes);

/// Editors, indexers and virus scanners hold files for a moment. This calls `settled` until it returns true,
/// or until such a moment is surely over.
void wait_out_locks(const auto& settled) {
  using namespace std::chrono_literals;
  const auto end = std::chrono::steady_clock::now() + 2s;
  for (auto pause = 1ms; !settled() && std::chrono::steady_clock::now() < end;
       pause = std::min(pause * 2, 16ms))
    std::this_thread::sleep_for(pause);
}

}  // namespace kiln::platform
