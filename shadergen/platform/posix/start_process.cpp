// Apart from programs.cpp, since it uses libuv.
#include <array>

#include "shadergen/platform/spawn.hpp"

namespace kiln::platform {

Expected<void> start_process(std::span<const std::string> command) {
  const Expected<Launch> launch = plan_launch(command, {});
  if (!launch) return tl::unexpected(launch.error());
  static uv_loop_t loop;
  static const int loop_status = start_loop(loop);
  if (loop_status < 0) return uv_failure(loop_status);
  // Nothing waits on this loop, so children that have ended are reaped when the next one starts.
  uv_run(&loop, UV_RUN_NOWAIT);
  const uv_exit_cb release = [](uv_process_t* child, std::int64_t /*code*/, int /*signal*/) {
    uv_close(as_handle(child), [](uv_handle_t* closed) { delete reinterpret_cast<uv_process_t*>(closed); });
  };
  auto* process = new uv_process_t{};
  std::array streams{inherited(0), inherited(1), inherited(2)};
  const int status = spawn(loop, *process, *launch, streams, {.exit_cb = release});
  if (status == 0) return {};
  release(process, 0, 0);
  return uv_failure(status);
}

}  // namespace kiln::platform
