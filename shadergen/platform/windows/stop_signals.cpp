#include "shadergen/platform/stop_signals.hpp"

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <optional>

#include "shadergen/platform/windows/calls.hpp"

namespace kiln::platform {
namespace {

constexpr std::chrono::seconds patience{5};

// A handler can reach nothing but globals.
std::mutex stop_mutex;
std::condition_variable stop_news;
std::optional<std::chrono::steady_clock::time_point> caught_at;
bool is_putting_off = false;

/// Windows calls it on a new thread. If it returns FALSE, the event takes its course.
BOOL WINAPI put_off_event(DWORD event) {
  std::unique_lock lock(stop_mutex);
  const auto now = std::chrono::steady_clock::now();
  if (!caught_at) caught_at = now;
  stop_news.notify_all();
  if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT)
    return is_putting_off && now - *caught_at <= patience;
  // When the console closes, the process ends as soon as this returns.
  stop_news.wait(lock, [] { return !is_putting_off; });
  return FALSE;
}

/// Sending the event again would reach every program on the console. So this does what its handlers would.
void resume_interrupt() {
  const auto handler = std::signal(SIGINT, SIG_DFL);
  if (handler == SIG_DFL) ExitProcess(STATUS_CONTROL_C_EXIT);
  std::signal(SIGINT, handler);
  std::raise(SIGINT);
}

}  // namespace

StopSignals::StopSignals(std::function<void()> on_signal) {
  caught_at.reset();
  is_putting_off = true;
  listener_ = std::thread([on_signal = std::move(on_signal)] {
    std::unique_lock lock(stop_mutex);
    stop_news.wait(lock, [] { return caught_at || !is_putting_off; });
    const bool caught = caught_at.has_value();
    lock.unlock();
    if (caught) on_signal();
  });
  SetConsoleCtrlHandler(put_off_event, TRUE);
}

StopSignals::~StopSignals() {
  std::unique_lock lock(stop_mutex);
  is_putting_off = false;
  const bool caught = caught_at.has_value();
  lock.unlock();
  stop_news.notify_all();
  listener_.join();
  SetConsoleCtrlHandler(put_off_event, FALSE);
  if (caught) resume_interrupt();
}

}  // namespace kiln::platform
