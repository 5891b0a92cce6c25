#include "engine/watch/folder_events.hpp"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include <uv.h>

#include "shadergen/base/error.hpp"
#include "shadergen/platform/event_loop.hpp"
#include "shadergen/platform/file.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::watch {
namespace {

namespace fs = std::filesystem;

/// Linux queues 16,384 events by default and drops the rest, as while a debugger holds this process. libuv
/// does not pass on the notice of that, but it empties the queue in one turn of the loop. So a turn with this
/// many events is taken to have lost some.
constexpr std::size_t flood_of_events = 4096;

constexpr std::uint64_t lock_poll_milliseconds = 100;

tl::unexpected<Diagnostics> cannot_watch(int error, std::string folder = {}) {
  const bool at_limit = error == UV_ENOSPC || error == UV_EMFILE;
  return fail(codes::watch_failed,
              std::string("saves will go unnoticed: ") +
                  (at_limit ? "the system's limit on file watches is reached" : uv_strerror(error)),
              std::move(folder));
}

/// Windows names no entry when it has lost some of a folder's events, or when the folder is deleted. Of a
/// deletion, newer libuv gives the folder's own absolute path instead, over and over until the watch ends.
bool is_of_whole_folder(const char* name, const fs::path& folder) {
  return name == nullptr ||
         entry_key(platform::root_of(utf8_path(name))) == entry_key(platform::root_of(folder));
}

}  // namespace

/// libuv's handles belong to the loop's thread, so others send it requests.
class FolderEvents::Loop {
 public:
  explicit Loop(Listener listener) : listener_(std::move(listener)) {}

  Result<void> start() {
    // libuv aborts on closing a descriptor that has a standard stream's number.
    platform::occupy_standard_streams();
    if (const int error = platform::start_loop(loop_); error != 0) return cannot_watch(error);
    loop_.data = this;
    if (const int error = uv_async_init(&loop_, &bell_, nullptr); error != 0) {
      uv_loop_close(&loop_);
      return cannot_watch(error);
    }
    uv_timer_init(&loop_, &lock_poll_);
    uv_check_init(&loop_, &turn_end_);
    uv_check_start(&turn_end_, [](uv_check_t* check) { static_cast<Loop*>(check->loop->data)->end_turn(); });
    thread_ = std::thread([this] { uv_run(&loop_, UV_RUN_DEFAULT); });
    return {};
  }

  ~Loop() {
    if (!thread_.joinable()) return;
    std::unique_lock lock(mutex_);
    stopping_ = true;
    uv_async_send(&bell_);
    lock.unlock();
    thread_.join();
    uv_loop_close(&loop_);
  }

  Result<void> watch(const std::vector<fs::path>& folders) {
    std::unique_lock lock(mutex_);
    if (!folders.empty() && std::ranges::all_of(folders, [&](const fs::path& folder) {
          return watches_.contains(entry_key(folder));
        }))
      return {};
    auto answer = requests_.emplace_back(Request{folders}).answer.get_future();
    uv_async_send(&bell_);
    lock.unlock();
    return answer.get();
  }

  void await_unlocking(const fs::path& file) {
    const std::lock_guard lock(mutex_);
    locked_.insert(file);
    uv_async_send(&bell_);
  }

  void forget(const std::string& folder) {
    const std::lock_guard lock(mutex_);
    if (auto watch = watches_.extract(folder)) {
      ended_.push_back(std::move(watch.mapped()));
      uv_async_send(&bell_);
    }
  }

 private:
  struct Watch {
    uv_fs_event_t handle{};
    fs::path folder;
  };
  struct Request {
    std::vector<fs::path> folders;
    std::promise<Result<void>> answer;
  };

  /// libuv calls this after the turn's events. The bell only wakes it.
  void end_turn() {
    if (std::exchange(events_in_turn_, 0) >= flood_of_events) announce(std::string(anything));
    const std::lock_guard lock(mutex_);
    for (std::unique_ptr<Watch>& watch : std::exchange(ended_, {})) close(std::move(watch));
    for (Request& request : std::exchange(requests_, {})) {
      Result<void> result;
      for (const fs::path& folder : request.folders) {
        if (const int error = add(folder); error != 0) result = cannot_watch(error, to_utf8(folder));
      }
      request.answer.set_value(std::move(result));
    }
    if (!locked_.empty() && uv_is_active(reinterpret_cast<uv_handle_t*>(&lock_poll_)) == 0)
      uv_timer_start(&lock_poll_, poll_locks, lock_poll_milliseconds, 0);
    if (!stopping_) return;
    for (auto& [folder, watch] : std::exchange(watches_, {})) close(std::move(watch));
    uv_close(reinterpret_cast<uv_handle_t*>(&bell_), nullptr);
    uv_close(reinterpret_cast<uv_handle_t*>(&turn_end_), nullptr);
    uv_close(reinterpret_cast<uv_handle_t*>(&lock_poll_), nullptr);
  }

  static void poll_locks(uv_timer_t* timer) {
    auto& self = *static_cast<Loop*>(timer->loop->data);
    std::unique_lock lock(self.mutex_);
    const std::set<fs::path> files = std::exchange(self.locked_, {});
    lock.unlock();
    for (const fs::path& file : files) {
      if (platform::is_locked(file)) {
        self.await_unlocking(file);
      } else {
        self.announce(entry_key(file));
      }
    }
  }

  int add(const fs::path& folder) {
    if (watches_.contains(entry_key(folder))) return 0;
    auto watch = std::make_unique<Watch>();
    watch->folder = folder;
    uv_fs_event_init(&loop_, &watch->handle);
    watch->handle.data = watch.get();
    const int error =
        uv_fs_event_start(&watch->handle, on_event, platform::path_for_library(folder).c_str(), 0);
    if (error == 0) {
      watches_[entry_key(folder)] = std::move(watch);
      return 0;
    }
    close(std::move(watch));
    const bool leads_nowhere =
        error == UV_ENOENT || error == UV_ENOTDIR || error == UV_ELOOP || error == UV_ENAMETOOLONG;
    return leads_nowhere || error == UV_EACCES || error == UV_EPERM ? 0 : error;
  }

  static void close(std::unique_ptr<Watch> watch) {
    uv_close(reinterpret_cast<uv_handle_t*>(&watch.release()->handle),
             [](uv_handle_t* handle) { delete static_cast<Watch*>(handle->data); });
  }

  static void on_event(uv_fs_event_t* handle, const char* name, int events, int status) {
    auto& self = *static_cast<Loop*>(handle->loop->data);
    const fs::path& folder = static_cast<Watch*>(handle->data)->folder;
    ++self.events_in_turn_;
    if (status != 0 || is_of_whole_folder(name, folder))
      return self.announce(platform::below_root(folder).empty() ? std::string(anything) : entry_key(folder));
    const fs::path entry = platform::joined(folder, utf8_path(name));
    if (platform::folders_change_with_entries && events == UV_CHANGE && platform::is_folder(entry)) return;
    self.announce(entry_key(entry));
  }

  void announce(const std::string& entry) {
    end_watches_within(entry);
    listener_(entry);
  }

  void end_watches_within(const std::string& entry) {
    const std::lock_guard lock(mutex_);
    for (auto at = watches_.lower_bound(entry); at != watches_.end() && at->first.starts_with(entry);) {
      if (entry == anything || at->first.size() == entry.size() || at->first[entry.size()] == '/') {
        ended_.push_back(std::move(watches_.extract(at++).mapped()));
      } else {
        ++at;
      }
    }
  }

  Listener listener_;
  uv_loop_t loop_{};
  uv_async_t bell_{};
  uv_check_t turn_end_{};
  uv_timer_t lock_poll_{};
  std::size_t events_in_turn_ = 0;
  std::thread thread_;

  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Watch>> watches_;
  /// They stay open until the turn ends, so that their queued events are counted.
  std::vector<std::unique_ptr<Watch>> ended_;
  std::vector<Request> requests_;
  std::set<fs::path> locked_;
  bool stopping_ = false;
};

Result<std::unique_ptr<FolderEvents>> FolderEvents::start(Listener listener) {
  auto loop = std::make_unique<Loop>(std::move(listener));
  if (Result<void> started = loop->start(); !started) return errors_of(started);
  return std::unique_ptr<FolderEvents>(new FolderEvents(std::move(loop)));
}

FolderEvents::FolderEvents(std::unique_ptr<Loop> loop) : loop_(std::move(loop)) {}
FolderEvents::~FolderEvents() = default;

void FolderEvents::forget(const std::string& folder) { loop_->forget(folder); }

void FolderEvents::await_unlocking(const fs::path& file) { loop_->await_unlocking(file); }

void FolderEvents::catch_up() { (void)loop_->watch({}); }

Result<void> FolderEvents::watch(const std::vector<fs::path>& folders) { return loop_->watch(folders); }

}  // namespace kiln::watch
