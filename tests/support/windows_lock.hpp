#pragma once

#include <filesystem>
#include <stdexcept>

#include <windows.h>

namespace kiln::test {

/// Holds a file as another program might, and lets others do only what `sharing` says.
class WindowsLock {
 public:
  WindowsLock(const std::filesystem::path& file, DWORD access, DWORD sharing)
      : handle_(CreateFileW(file.c_str(), access, sharing, nullptr, OPEN_EXISTING, 0, nullptr)) {
    if (handle_ == INVALID_HANDLE_VALUE) throw std::runtime_error("cannot lock the file");
  }
  ~WindowsLock() { CloseHandle(handle_); }
  WindowsLock(const WindowsLock&) = delete;
  WindowsLock& operator=(const WindowsLock&) = delete;

 private:
  HANDLE handle_;
};

}  // namespace kiln::test
