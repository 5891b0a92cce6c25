// Kiln's first call of libuv, wherever it comes. On Windows this brings <windows.h>.
#pragma once

#include <mutex>

#include <uv.h>

namespace kiln::platform {

/// As `uv_loop_init`.
[[nodiscard]] inline int start_loop(uv_loop_t& loop) {
#ifdef _WIN32
  // Any first call makes libuv turn off crash reports for the whole process, which is the host's to decide.
  static std::once_flag started;
  std::call_once(started, [] {
    const UINT mode = GetErrorMode();
    (void)uv_hrtime();
    SetErrorMode(mode);
  });
#endif
  return uv_loop_init(&loop);
}

}  // namespace kiln::platform
