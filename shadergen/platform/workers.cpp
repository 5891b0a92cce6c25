#include "shadergen/platform/workers.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "shadergen/platform/spawn.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::platform {
namespace {

constexpr uv_file request_stream = 0;
/// Drivers and layers print to standard output, so answers have a stream of their own.
constexpr uv_file answer_stream = 3;

/// Calls `uv_fs_read` or `uv_fs_write` until all is done. Returns false if it fails or the stream ends.
bool transfer(const auto& call, uv_file stream, std::span<char> bytes) {
  while (!bytes.empty()) {
    const uv_buf_t buffer = uv_buf_init(bytes.data(), std::min<std::size_t>(bytes.size(), 1U << 20));
    uv_fs_t request;
    const int size = call(nullptr, &request, stream, &buffer, 1, -1, nullptr);
    uv_fs_req_cleanup(&request);
    if (size <= 0 && size != UV_EINTR) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(std::max(size, 0)));
  }
  return true;
}

}  // namespace

struct WorkerGroup::Loop {
  uv_loop_t loop{};
  uv_timer_t timer{};
  int status = 0;
  bool has_news = false;
  std::array<char, 65536> buffer{};
};

WorkerGroup::WorkerGroup() : loop_(std::make_unique<Loop>()) {
  // libuv aborts if it comes to own the number of a standard stream.
  occupy_standard_streams();
  loop_->status = start_loop(loop_->loop);
  loop_->loop.data = loop_.get();
  if (loop_->status == 0) uv_timer_init(&loop_->loop, &loop_->timer);
}

WorkerGroup::~WorkerGroup() {
  if (loop_->status != 0) return;
  uv_close(as_handle(&loop_->timer), nullptr);
  uv_run(&loop_->loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop_->loop);
}

void WorkerGroup::wait(std::chrono::milliseconds limit) {
  if (loop_->status != 0) return;
  const uv_timer_cb time_is_up = [](uv_timer_t* timer) {
    static_cast<Loop*>(timer->loop->data)->has_news = true;
    // Timers come first in a turn, which would then go on to wait.
    uv_stop(timer->loop);
  };
  uv_update_time(&loop_->loop);
  uv_timer_start(&loop_->timer, time_is_up, static_cast<std::uint64_t>(limit.count()), 0);
  while (!loop_->has_news) uv_run(&loop_->loop, UV_RUN_ONCE);
  uv_timer_stop(&loop_->timer);
  loop_->has_news = false;
}

struct Worker::Child {
  static Child& of(const auto* handle) { return *static_cast<Child*>(handle->data); }

  static void on_space(uv_handle_t* pipe, std::size_t /*size*/, uv_buf_t* space) {
    auto& buffer = of(pipe).group.buffer;
    *space = uv_buf_init(buffer.data(), buffer.size());
  }
  static void on_answer(uv_stream_t* pipe, ssize_t size, const uv_buf_t* bytes) {
    if (size <= 0) return;
    of(pipe).received.append(bytes->base, static_cast<std::size_t>(size));
    of(pipe).group.has_news = true;
  }
  static void on_exit(uv_process_t* ended, std::int64_t code, int signal) {
    of(ended).end = describe_end(code, signal);
    of(ended).group.has_news = true;
  }

  int start(const Launch& launch) {
    for (uv_pipe_t* pipe : {&requests, &answers}) uv_pipe_init(&group.loop, pipe, 0);
    process.data = requests.data = answers.data = this;
    open_handles = 2;
    if (const int status = uv_pipe(request_ends.data(), 0, UV_NONBLOCK_PIPE); status < 0) return status;
    uv_pipe_open(&requests, request_ends[1]);
    auto* const stream = reinterpret_cast<uv_stream_t*>(&answers);
    std::array streams{inherited(request_ends[0]), inherited(1), inherited(2),
                       uv_stdio_container_t{static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE),
                                            {.stream = stream}}};
    ++open_handles;
    const int status = spawn(group.loop, process, launch, streams, {.exit_cb = on_exit});
    has_started = status == 0;
    return has_started ? uv_read_start(stream, on_space, on_answer) : status;
  }

  static void close(uv_handle_t* handle) {
    if (handle->loop != nullptr && uv_is_closing(handle) == 0)
      uv_close(handle, [](uv_handle_t* closed) { --of(closed).open_handles; });
  }

  ~Child() {
    if (has_started && !end) uv_process_kill(&process, SIGKILL);
    while (has_started && !end) uv_run(&group.loop, UV_RUN_ONCE);
    for (uv_handle_t* handle : {as_handle(&process), as_handle(&requests), as_handle(&answers)})
      close(handle);
    while (open_handles != 0) uv_run(&group.loop, UV_RUN_NOWAIT);
    if (request_ends[0] >= 0) close_file(request_ends[0]);
  }

  WorkerGroup::Loop& group;
  uv_process_t process{};
  uv_pipe_t requests{};
  uv_pipe_t answers{};
  /// The end to read stays open here too, or a request to a dead worker would raise SIGPIPE.
  std::array<uv_file, 2> request_ends{-1, -1};
  int open_handles = 0;
  bool has_started = false;
  std::string received;
  std::optional<std::string> end;
};

Expected<Worker> Worker::start(WorkerGroup& group, std::span<const std::string> command) {
  if (group.loop_->status < 0) return uv_failure(group.loop_->status);
  const Expected<Launch> launch = plan_launch(command, {});
  if (!launch) return tl::unexpected(launch.error());
  auto child = std::make_unique<Child>(*group.loop_);
  if (const int status = child->start(*launch); status < 0) return uv_failure(status);
  return Worker(std::move(child));
}

Worker::Worker(std::unique_ptr<Child> child) : child_(std::move(child)) {}
Worker::Worker(Worker&& other) noexcept = default;
Worker::~Worker() = default;

void Worker::send(std::string bytes) {
  struct Write {
    std::string bytes;
    uv_write_t request{.data = this};
  };
  const uv_write_cb release = [](uv_write_t* request, int /*status*/) {
    delete static_cast<Write*>(request->data);
  };
  auto* const write = new Write{std::move(bytes)};
  const uv_buf_t buffer = uv_buf_init(write->bytes.data(), write->bytes.size());
  if (uv_write(&write->request, reinterpret_cast<uv_stream_t*>(&child_->requests), &buffer, 1, release) < 0)
    delete write;
}

void Worker::finish_sending() { Child::close(as_handle(&child_->requests)); }

std::string& Worker::received() { return child_->received; }

const std::optional<std::string>& Worker::end() const { return child_->end; }

bool receive_from_parent(std::span<char> bytes) { return transfer(uv_fs_read, request_stream, bytes); }

void send_to_parent(std::string_view bytes) {
  transfer(uv_fs_write, answer_stream, {const_cast<char*>(bytes.data()), bytes.size()});
}

}  // namespace kiln::platform
