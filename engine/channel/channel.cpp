#include "engine/channel/channel.hpp"

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include <uv.h>

#include "shadergen/base/try.hpp"
#include "shadergen/platform/event_loop.hpp"
#include "shadergen/platform/pipes.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::channel {
namespace {

tl::unexpected<Diagnostics> cannot_open(const std::string& cause) {
  return fail(codes::attach_failed, "cannot open a local channel: " + cause);
}

template <class Handle>
uv_handle_t* as_handle(Handle& handle) {
  return reinterpret_cast<uv_handle_t*>(&handle);
}

uv_stream_t* as_stream(uv_pipe_t& pipe) { return reinterpret_cast<uv_stream_t*>(&pipe); }

}  // namespace

/// libuv's handles belong to the loop's thread, so others leave it requests and ring its bell.
class Channel::Loop {
 public:
  explicit Loop(Wake wake) : wake_(std::move(wake)) {}

  ~Loop() {
    if (!is_open_) return;
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
      uv_async_send(&bell_);
    }
    thread_.joinable() ? thread_.join() : run();
    uv_loop_close(&loop_);
  }

  Result<void> listen() {
    platform::Expected<platform::TemporaryFolder> folder = platform::TemporaryFolder::make();
    if (!folder) return cannot_open("no temporary folder (" + folder.error().message() + ')');
    platform::Expected<std::string> name = platform::private_pipe_name(folder_.emplace(std::move(*folder)));
    if (!name) return cannot_open("the temporary folder will not do (" + name.error().message() + ')');
    KILN_CHECK(open(std::move(*name)));

    uv_pipe_init(&loop_, &listener_.emplace(), 0);
    constexpr int most_waiting_peers = 128;
    int error = uv_pipe_bind(&*listener_, name_.c_str());
    if (error == 0) error = uv_listen(as_stream(*listener_), most_waiting_peers, on_connection);
    if (error != 0) return cannot_open(uv_strerror(error));
    start();
    return {};
  }

  Result<void> connect(std::string name) {
    KILN_CHECK(open(std::move(name)));
    uv_pipe_connect(&connecting_, &add_link().pipe, name_.c_str(), [](uv_connect_t* request, int status) {
      of(request->handle).greet(link_of(request->handle), status);
    });
    start();
    return {};
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  std::vector<Event> receive() {
    const std::lock_guard lock(mutex_);
    if (std::exchange(inbox_bytes_, 0) > max_backlog) uv_async_send(&bell_);
    return std::exchange(inbox_, {});
  }

  bool send(Peer peer, std::string_view message) {
    if (message.size() > max_message_size) return false;
    auto write = std::make_unique<Write>(Write{.peer = peer, .bytes = framed(message)});
    const std::lock_guard lock(mutex_);
    const auto backlog = backlogs_.find(peer);
    if (backlog == backlogs_.end()) return false;
    backlog->second += write->bytes.size();
    const bool fits = backlog->second <= max_backlog;
    if (fits) {
      outbox_.push_back(std::move(write));
    } else {
      backlogs_.erase(backlog);
      dropped_.push_back(peer);
    }
    uv_async_send(&bell_);
    return fits;
  }

  std::size_t backlog(Peer peer) {
    const std::lock_guard lock(mutex_);
    const auto found = backlogs_.find(peer);
    return found != backlogs_.end() ? found->second : 0;
  }

  void drop(Peer peer) {
    const std::lock_guard lock(mutex_);
    backlogs_.erase(peer);
    dropped_.push_back(peer);
    uv_async_send(&bell_);
  }

 private:
  struct Link {
    uv_pipe_t pipe{};
    Peer peer = 0;
    MessageSplitter splitter;
    bool is_paused = false;
  };
  struct Write {
    uv_write_t request{};
    Peer peer = 0;
    std::string bytes;
  };

  template <class Handle>
  static Loop& of(Handle* handle) {
    return *static_cast<Loop*>(handle->loop->data);
  }
  static Link& link_of(uv_stream_t* stream) { return *static_cast<Link*>(stream->data); }

  Result<void> open(std::string name) {
    name_ = std::move(name);
    // libuv aborts on closing a descriptor that has a standard stream's number.
    platform::occupy_standard_streams();
    if (const int error = platform::start_loop(loop_); error != 0) return cannot_open(uv_strerror(error));
    loop_.data = this;
    if (const int error = uv_async_init(&loop_, &bell_, [](uv_async_t* bell) { of(bell).serve_requests(); });
        error != 0) {
      uv_loop_close(&loop_);
      return cannot_open(uv_strerror(error));
    }
    is_open_ = true;
    return {};
  }

  void run() { uv_run(&loop_, UV_RUN_DEFAULT); }

  void start() {
    thread_ = std::thread([this] {
      platform::block_signals_on_this_thread();
      run();
    });
  }

  Link& add_link() {
    Link& link = *(links_[++last_peer_] = std::make_unique<Link>());
    link.peer = last_peer_;
    uv_pipe_init(&loop_, &link.pipe, 0);
    link.pipe.data = &link;
    return link;
  }

  static void on_connection(uv_stream_t* listener, int status) {
    if (status != 0) return;
    Link& link = of(listener).add_link();
    of(listener).greet(link, uv_accept(listener, as_stream(link.pipe)));
  }

  void greet(Link& link, int status) {
    if (status != 0) return close(link.peer);
    {
      const std::lock_guard lock(mutex_);
      backlogs_[link.peer] = 0;
    }
    deliver({Event::Kind::joined, link.peer});
    start_reading(link);
  }

  static void start_reading(Link& link) {
    const auto lend_buffer = [](uv_handle_t* handle, std::size_t /*suggested*/, uv_buf_t* buffer) {
      auto& bytes = of(handle).read_buffer_;
      *buffer = uv_buf_init(bytes.data(), static_cast<unsigned>(bytes.size()));
    };
    uv_read_start(as_stream(link.pipe), lend_buffer,
                  [](uv_stream_t* stream, auto count, const uv_buf_t* buffer) {
                    if (count < 0) return of(stream).close(link_of(stream).peer);
                    of(stream).on_bytes(link_of(stream), {buffer->base, static_cast<std::size_t>(count)});
                  });
  }

  void on_bytes(Link& link, std::string_view bytes) {
    std::vector<std::string> messages;
    const bool makes_sense = link.splitter.feed(bytes, messages);
    for (std::string& message : messages)
      link.is_paused = !deliver({Event::Kind::message, link.peer, std::move(message)});
    if (link.is_paused) uv_read_stop(as_stream(link.pipe));
    if (!makes_sense) close(link.peer);
  }

  /// Returns whether there is room for more.
  bool deliver(Event event) {
    std::unique_lock lock(mutex_);
    inbox_bytes_ += sizeof event + event.message.size();
    inbox_.push_back(std::move(event));
    const bool has_room = inbox_bytes_ <= max_backlog;
    const bool is_news = inbox_.size() == 1 && !stopping_;
    lock.unlock();
    if (is_news && wake_) wake_();
    return has_room;
  }

  void close(Peer peer) {
    auto link = links_.extract(peer);
    if (!link) return;
    uv_close(as_handle(link.mapped().release()->pipe),
             [](uv_handle_t* handle) { delete static_cast<Link*>(handle->data); });
    {
      const std::lock_guard lock(mutex_);
      backlogs_.erase(peer);
    }
    deliver({Event::Kind::left, peer});
  }

  /// A failure does not close the link, since the peer's last messages may still be there to read.
  void start_writing(std::unique_ptr<Write> write) {
    const auto link = links_.find(write->peer);
    if (link == links_.end()) return;
    const uv_buf_t buffer = uv_buf_init(write->bytes.data(), static_cast<unsigned>(write->bytes.size()));
    uv_write_t* request = &write->request;
    request->data = write.release();
    const auto on_written = [](uv_write_t* done, int /*status*/) { of(done->handle).finish_writing(done); };
    if (uv_write(request, as_stream(link->second->pipe), &buffer, 1, on_written) != 0)
      finish_writing(request);
  }

  void finish_writing(uv_write_t* request) {
    const std::unique_ptr<Write> write(static_cast<Write*>(request->data));
    const std::lock_guard lock(mutex_);
    if (const auto backlog = backlogs_.find(write->peer); backlog != backlogs_.end())
      backlog->second -= write->bytes.size();
  }

  void serve_requests() {
    std::unique_lock lock(mutex_);
    std::vector<std::unique_ptr<Write>> writes = std::exchange(outbox_, {});
    const std::vector<Peer> dropped = std::exchange(dropped_, {});
    const bool has_room = inbox_bytes_ <= max_backlog;
    const bool stops = stopping_;
    lock.unlock();

    for (std::unique_ptr<Write>& write : writes) start_writing(std::move(write));
    for (const Peer peer : dropped) close(peer);
    for (auto& [peer, link] : links_) {
      if (has_room && std::exchange(link->is_paused, false)) start_reading(*link);
    }
    if (!stops) return;
    while (!links_.empty()) close(links_.begin()->first);
    if (listener_) uv_close(as_handle(*listener_), nullptr);
    uv_close(as_handle(bell_), nullptr);
  }

  Wake wake_;
  std::optional<platform::TemporaryFolder> folder_;
  std::string name_;
  bool is_open_ = false;
  std::thread thread_;

  uv_loop_t loop_{};
  uv_async_t bell_{};
  std::optional<uv_pipe_t> listener_;
  uv_connect_t connecting_{};
  std::map<Peer, std::unique_ptr<Link>> links_;
  Peer last_peer_ = 0;
  std::array<char, std::size_t{64} << 10> read_buffer_{};

  /// It guards all that follows.
  std::mutex mutex_;
  std::vector<Event> inbox_;
  std::size_t inbox_bytes_ = 0;
  std::vector<std::unique_ptr<Write>> outbox_;
  /// Of the peers that can be sent to.
  std::map<Peer, std::size_t> backlogs_;
  std::vector<Peer> dropped_;
  bool stopping_ = false;
};

Result<std::unique_ptr<Channel>> Channel::listen(Wake wake) {
  auto loop = std::make_unique<Loop>(std::move(wake));
  KILN_CHECK(loop->listen());
  return std::unique_ptr<Channel>(new Channel(std::move(loop)));
}

Result<std::unique_ptr<Channel>> Channel::connect(const std::string& name, Wake wake) {
  auto loop = std::make_unique<Loop>(std::move(wake));
  KILN_CHECK(loop->connect(name));
  return std::unique_ptr<Channel>(new Channel(std::move(loop)));
}

Channel::Channel(std::unique_ptr<Loop> loop) : loop_(std::move(loop)) {}
Channel::~Channel() = default;

const std::string& Channel::name() const { return loop_->name(); }
std::vector<Event> Channel::receive() { return loop_->receive(); }
bool Channel::send(Peer peer, std::string_view message) { return loop_->send(peer, message); }
std::size_t Channel::backlog(Peer peer) const { return loop_->backlog(peer); }
void Channel::drop(Peer peer) { loop_->drop(peer); }

}  // namespace kiln::channel
