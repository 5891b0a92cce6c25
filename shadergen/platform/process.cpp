#include "shadergen/platform/process.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include <fmt/core.h>

#include "shadergen/platform/spawn.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::platform {
namespace {

constexpr std::size_t max_process_output = std::size_t{64} << 10;
constexpr std::uint64_t process_check_interval_ms = 100;
std::atomic<bool> are_processes_unwanted = false;

/// One run of a program, on an event loop of its own.
struct ProcessRun {
  static ProcessRun& of(const auto* handle) { return *static_cast<ProcessRun*>(handle->loop->data); }

  static void on_space(uv_handle_t* pipe, std::size_t /*size*/, uv_buf_t* space) {
    *space = uv_buf_init(of(pipe).buffer.data(), max_process_output);
  }
  static void on_output(uv_stream_t* pipe, ssize_t size, const uv_buf_t* bytes) {
    std::string& output = of(pipe).end.output;
    if (size > 0 && output.size() < max_process_output)
      output.append(bytes->base, static_cast<std::size_t>(size));
  }
  static void on_tick(uv_timer_t* timer) {
    const auto passed = std::chrono::steady_clock::now() - of(timer).start;
    if (passed < of(timer).limit && !are_processes_unwanted) return;
    const std::chrono::seconds seconds =
        std::min(of(timer).limit, std::chrono::duration_cast<std::chrono::seconds>(passed));
    of(timer).end.fault = fmt::format("was stopped after {} seconds", seconds.count());
    uv_process_kill(&of(timer).process, SIGKILL);
  }
  /// The child's end is what counts: a server that it started may hold the pipe open for good.
  static void on_exit(uv_process_t* child, std::int64_t code, int signal) {
    std::string& fault = of(child).end.fault;
    if (fault.empty() && (code != 0 || signal != 0)) fault = describe_end(code, signal);
    uv_stop(child->loop);
  }

  std::chrono::seconds limit;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  ProcessEnd end;
  std::vector<char> buffer = std::vector<char>(max_process_output);
  uv_process_t process{};
};

}  // namespace

Expected<ProcessEnd> run_process(std::span<const std::string> command, const std::filesystem::path& folder,
                                 std::chrono::seconds limit) {
  const Expected<Launch> launch = plan_launch(command, folder);
  if (!launch) return tl::unexpected(launch.error());
  // libuv aborts if it comes to own the number of a standard stream.
  occupy_standard_streams();
  ProcessRun run{limit};
  uv_loop_t loop{.data = &run};
  if (const int status = start_loop(loop); status < 0) return uv_failure(status);
  std::array<uv_file, 2> ends{};
  if (const int status = uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0); status < 0) {
    uv_loop_close(&loop);
    return uv_failure(status);
  }
  uv_pipe_t pipe;
  uv_pipe_init(&loop, &pipe, 0);
  uv_pipe_open(&pipe, ends[0]);
  uv_timer_t timer;
  uv_timer_init(&loop, &timer);

  std::array streams{uv_stdio_container_t{UV_IGNORE}, inherited(ends[1]), inherited(ends[1])};
  // In a host that has no console, Windows would open one for each compile.
  const int status = spawn(loop, run.process, *launch, streams,
                           {.exit_cb = ProcessRun::on_exit, .flags = UV_PROCESS_WINDOWS_HIDE});
  if (status == 0) {
    uv_read_start(reinterpret_cast<uv_stream_t*>(&pipe), ProcessRun::on_space, ProcessRun::on_output);
    uv_timer_start(&timer, ProcessRun::on_tick, 0, process_check_interval_ms);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_timer_stop(&timer);
    // The last of the output may still be in the pipe.
    for (std::size_t before = std::string::npos; before != run.end.output.size();) {
      before = run.end.output.size();
      uv_run(&loop, UV_RUN_NOWAIT);
    }
  }
  for (uv_handle_t* handle : {as_handle(&run.process), as_handle(&pipe), as_handle(&timer)})
    uv_close(handle, nullptr);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  close_file(ends[1]);
  if (status < 0) return uv_failure(status);
  return std::move(run.end);
}

void stop_all_processes() { are_processes_unwanted = true; }

}  // namespace kiln::platform
