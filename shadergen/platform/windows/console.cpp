// The C library's streams would rewrite line ends, end at Ctrl+Z, and show text in the console's code page.
#include "shadergen/platform/console.hpp"

#include <algorithm>
#include <mutex>

#include "shadergen/platform/windows/calls.hpp"

namespace kiln::platform {

Expected<void> write_stream(Stream stream, std::string_view bytes) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const HANDLE handle = GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD mode = 0;
  if (!GetConsoleMode(handle, &mode)) return write_all(handle, bytes);

  // The mode is shared with other programs, so it changes for no longer than it must.
  const bool has_escapes = bytes.find('\x1b') != std::string_view::npos;
  if (has_escapes)
    SetConsoleMode(handle, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  const std::wstring text = to_wide(bytes);
  Expected<void> written;
  if (DWORD size = 0; !WriteConsoleW(handle, text.data(), static_cast<DWORD>(text.size()), &size, nullptr))
    written = system_failure();
  if (has_escapes) SetConsoleMode(handle, mode);
  return written;
}

std::size_t read_standard_input(std::span<char> bytes) {
  const auto wanted = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), MAXWORD));
  DWORD size = 0;
  return ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes.data(), wanted, &size, nullptr) ? size : 0;
}

}  // namespace kiln::platform
