// What this folder's files share of libuv. On Windows this brings <windows.h>.
#pragma once

#include <uv.h>

#include "shadergen/platform/event_loop.hpp"
#include "shadergen/platform/programs.hpp"

namespace kiln::platform {

/// libuv's numbers are those of `errno` only on POSIX.
[[nodiscard]] tl::unexpected<std::error_code> uv_failure(int status);

template <class Derived>
uv_handle_t* as_handle(Derived* handle) {
  return reinterpret_cast<uv_handle_t*>(handle);
}

[[nodiscard]] inline uv_stdio_container_t inherited(uv_file file) { return {UV_INHERIT_FD, {.fd = file}}; }

void close_file(uv_file file);

/// `uv_spawn`, with the fields of `options` that name the program filled from `launch`. Even if this fails,
/// `process` must be closed.
[[nodiscard]] int spawn(uv_loop_t& loop, uv_process_t& process, const Launch& launch,
                        std::span<uv_stdio_container_t> streams, uv_process_options_t options);

}  // namespace kiln::platform
