#include "shadergen/platform/process.hpp"

#include <array>
#include <vector>

#include <fmt/core.h>
#include <uv.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/handle.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::platform {
namespace {

constexpr std::size_t max_process_output = std::size_t{64} << 10;

tl::unexpected<std::error_code> uv_failure(int status) {
  return tl::unexpected(std::error_code(-status, std::generic_category()));
}

template <class Derived>
uv_handle_t* as_handle(Derived* handle) {
  return reinterpret_cast<uv_handle_t*>(handle);
}

/// `streams` become the child's input, output and errors. Even if this fails, `process` must be closed.
int spawn(uv_loop_t& loop, uv_process_t& process, const std::string& program,
          std::span<const std::string> command, const std::string& folder, std::array<uv_file, 3> streams,
          uv_exit_cb on_exit) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  std::array<uv_stdio_container_t, 3> stdio{};
  for (std::size_t at = 0; at < stdio.size(); ++at)
    stdio[at] = {streams[at] == Handle::none ? UV_IGNORE : UV_INHERIT_FD, {.fd = streams[at]}};
  const uv_process_options_t options{.exit_cb = on_exit,
                                     .file = program.c_str(),
                                     .args = arguments.data(),
                                     .cwd = folder.empty() ? nullptr : folder.c_str(),
                                     .stdio_count = 3,
                                     .stdio = stdio.data()};
  return uv_spawn(&loop, &process, &options);
}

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
  static void on_time_limit(uv_timer_t* timer) {
    of(timer).end.fault = fmt::format("was stopped after {} seconds", of(timer).limit.count());
    uv_process_kill(&of(timer).process, SIGKILL);
  }
  /// The child's end is what counts: a server that it started may hold the pipe open for good.
  static void on_exit(uv_process_t* child, std::int64_t code, int signal) {
    std::string& fault = of(child).end.fault;
    if (fault.empty() && (code != 0 || signal != 0)) fault = describe_end(code, signal);
    uv_stop(child->loop);
  }

  std::chrono::seconds limit;
  ProcessEnd end;
  std::vector<char> buffer = std::vector<char>(max_process_output);
  uv_process_t process{};
};

}  // namespace

Expected<ProcessEnd> run_process(std::span<const std::string> command, const std::filesystem::path& folder,
                                 std::chrono::seconds limit) {
  const std::optional<std::filesystem::path> program = find_program(command.front(), folder);
  if (!program) return uv_failure(UV_ENOENT);
  // libuv aborts if it comes to own the number of a standard stream.
  occupy_standard_streams();
  std::array<uv_file, 2> ends{};
  if (const int status = uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0); status < 0) return uv_failure(status);
  Handle read_end(ends[0]);
  const Handle write_end(ends[1]);

  ProcessRun run{limit};
  uv_loop_t loop{.data = &run};
  if (const int status = uv_loop_init(&loop); status < 0) return uv_failure(status);
  uv_pipe_t pipe;
  uv_pipe_init(&loop, &pipe, 0);
  uv_pipe_open(&pipe, read_end.release());
  uv_timer_t timer;
  uv_timer_init(&loop, &timer);

  const int status = spawn(loop, run.process, to_utf8(*program), command, to_utf8(folder),
                           {Handle::none, ends[1], ends[1]}, ProcessRun::on_exit);
  if (status == 0) {
    uv_read_start(reinterpret_cast<uv_stream_t*>(&pipe), ProcessRun::on_space, ProcessRun::on_output);
    uv_timer_start(&timer, ProcessRun::on_time_limit,
                   static_cast<std::uint64_t>(std::chrono::milliseconds(limit).count()), 0);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_timer_stop(&timer);
    // One more turn takes the last of the output.
    uv_run(&loop, UV_RUN_NOWAIT);
  }
  for (uv_handle_t* handle : {as_handle(&run.process), as_handle(&pipe), as_handle(&timer)})
    uv_close(handle, nullptr);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  if (status < 0) return uv_failure(status);
  return std::move(run.end);
}

Expected<void> start_process(std::span<const std::string> command) {
  static uv_loop_t loop;
  static const int loop_status = uv_loop_init(&loop);
  if (loop_status < 0) return uv_failure(loop_status);
  // Nothing waits on this loop, so children that have ended are reaped when the next one starts.
  uv_run(&loop, UV_RUN_NOWAIT);
  const uv_exit_cb release = [](uv_process_t* child, std::int64_t /*code*/, int /*signal*/) {
    uv_close(as_handle(child), [](uv_handle_t* closed) { delete reinterpret_cast<uv_process_t*>(closed); });
  };
  auto* process = new uv_process_t{};
  const int status = spawn(loop, *process, command.front(), command, {}, {0, 1, 2}, release);
  if (status == 0) return {};
  release(process, 0, 0);
  return uv_failure(status);
}

}  // namespace kiln::platform
