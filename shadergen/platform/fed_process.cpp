#include "shadergen/platform/fed_process.hpp"

#include <array>

#include "shadergen/platform/spawn.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::platform {

/// The event loop of one process, which runs only while a call waits.
struct FedProcess::Loop {
  static constexpr std::size_t max_output = std::size_t{16} << 10;
  static constexpr std::uint64_t milliseconds_between_checks = 50;

  explicit Loop(const std::atomic<bool>& cancel) : cancelled(cancel) {}
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  ~Loop() {
    if (!is_open) return;
    kill();
    run_until_ended();
    uv_walk(&loop, [](uv_handle_t* handle, void* /*nothing*/) { close(handle); }, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    for (const uv_file file : childs_ends) close_file(file);
  }

  static Loop& of(const auto* handle) { return *static_cast<Loop*>(handle->loop->data); }

  static void close(uv_handle_t* handle) {
    if (uv_is_closing(handle) == 0) uv_close(handle, nullptr);
  }

  static void on_space(uv_handle_t* pipe, std::size_t /*size*/, uv_buf_t* space) {
    *space = uv_buf_init(of(pipe).buffer.data(), max_output);
  }
  static void on_output(uv_stream_t* pipe, ssize_t size, const uv_buf_t* bytes) {
    std::string& text = of(pipe).end.output;
    if (size > 0 && text.size() < max_output) text.append(bytes->base, static_cast<std::size_t>(size));
  }
  static void on_timer(uv_timer_t* due) {
    if (of(due).cancelled) of(due).kill();
  }
  static void on_exit(uv_process_t* child, std::int64_t code, int signal) {
    Loop& self = of(child);
    self.is_running = false;
    if (code != 0 || signal != 0) self.end.fault = describe_end(code, signal);
    // This fails a write that is under way.
    close(as_handle(&self.input));
  }

  /// This process keeps the child's end open too, so that a write never raises SIGPIPE.
  int open_pipe(uv_pipe_t& pipe, bool writes) {
    std::array<uv_file, 2> ends{};
    const int status = uv_pipe(ends.data(), writes ? 0 : UV_NONBLOCK_PIPE, writes ? UV_NONBLOCK_PIPE : 0);
    if (status < 0) return status;
    childs_ends.push_back(ends[writes ? 0 : 1]);
    uv_pipe_init(&loop, &pipe, 0);
    return uv_pipe_open(&pipe, ends[writes ? 1 : 0]);
  }

  int start(const Launch& launch) {
    int status = start_loop(loop);
    is_open = status == 0;
    loop.data = this;
    if (status == 0) status = open_pipe(input, true);
    if (status == 0) status = open_pipe(output, false);
    if (status < 0) return status;
    std::array streams{inherited(childs_ends[0]), inherited(childs_ends[1]), inherited(childs_ends[1])};
    status = spawn(loop, process, launch, streams, {.exit_cb = on_exit, .flags = UV_PROCESS_WINDOWS_HIDE});
    if (status < 0) return status;
    is_running = true;
    uv_timer_init(&loop, &timer);
    uv_timer_start(&timer, on_timer, 0, milliseconds_between_checks);
    return uv_read_start(reinterpret_cast<uv_stream_t*>(&output), on_space, on_output);
  }

  void kill() {
    if (is_running) uv_process_kill(&process, SIGKILL);
  }

  void run_until_ended() {
    while (is_running) uv_run(&loop, UV_RUN_ONCE);
  }

  const std::atomic<bool>& cancelled;
  uv_loop_t loop{};
  uv_process_t process{};
  uv_pipe_t input{};
  uv_pipe_t output{};
  uv_timer_t timer{};
  std::vector<uv_file> childs_ends;
  bool is_open = false;
  bool is_running = false;
  std::array<char, max_output> buffer{};
  ProcessEnd end;
};

Expected<FedProcess> FedProcess::start(std::span<const std::string> command,
                                       const std::filesystem::path& folder,
                                       const std::atomic<bool>& cancelled) {
  const Expected<Launch> launch = plan_launch(command, folder);
  if (!launch) return tl::unexpected(launch.error());
  // libuv aborts if it comes to own the number of a standard stream.
  occupy_standard_streams();
  auto loop = std::make_unique<Loop>(cancelled);
  if (const int status = loop->start(*launch); status < 0) return uv_failure(status);
  return FedProcess(std::move(loop));
}

FedProcess::FedProcess(std::unique_ptr<Loop> loop) : loop_(std::move(loop)) {}
FedProcess::FedProcess(FedProcess&& other) noexcept = default;
FedProcess::~FedProcess() = default;

bool FedProcess::write(std::span<const std::uint8_t> bytes) {
  if (!loop_->is_running) return false;
  const uv_buf_t buffer = uv_buf_init(const_cast<char*>(reinterpret_cast<const char*>(bytes.data())),
                                      static_cast<unsigned>(bytes.size()));
  std::optional<int> status;
  uv_write_t request{};
  request.data = &status;
  const auto on_written = [](uv_write_t* done, int result) {
    *static_cast<std::optional<int>*>(done->data) = result;
  };
  if (uv_write(&request, reinterpret_cast<uv_stream_t*>(&loop_->input), &buffer, 1, on_written) < 0)
    return false;
  // A callback that is due at the start of a turn does not keep libuv from then waiting for more.
  uv_run(&loop_->loop, UV_RUN_NOWAIT);
  while (!status) uv_run(&loop_->loop, UV_RUN_ONCE);
  return status == 0 && loop_->is_running;
}

ProcessEnd FedProcess::finish() {
  Loop::close(as_handle(&loop_->input));
  loop_->run_until_ended();
  // The last of the output may still be in the pipe.
  for (std::size_t before = std::string::npos; before != loop_->end.output.size();) {
    before = loop_->end.output.size();
    uv_run(&loop_->loop, UV_RUN_NOWAIT);
  }
  return loop_->end;
}

}  // namespace kiln::platform
