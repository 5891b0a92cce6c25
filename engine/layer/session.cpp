#include "engine/layer/session.hpp"

#include <algorithm>
#include <cfenv>

#include <uv.h>

#include "shadergen/platform/guest.hpp"

namespace kiln::layer {
namespace {

/// A program that ends sooner than its modules are decompiled should still leave their files.
constexpr std::chrono::seconds time_to_finish{2};

std::mutex session_mutex;
std::weak_ptr<Session> current_session;

/// A thread inherits from the one that starts it. Those that start while this lives take no signals, and do
/// not share the program's floating-point traps, rounding or flushing to zero.
class CleanThreadStart {
 public:
  CleanThreadStart() {
    std::fegetenv(&floating_point_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~CleanThreadStart() { std::fesetenv(&floating_point_); }

 private:
  platform::BlockedSignals blocked_;
  std::fenv_t floating_point_{};
};

}  // namespace

std::shared_ptr<Session> Session::get(const Settings& settings) {
  const std::lock_guard lock(session_mutex);
  std::shared_ptr<Session> session = current_session.lock();
  if (session && session->process_ == uv_os_getpid()) return session;
  static std::once_flag once;
  std::call_once(once, platform::call_before_exit, before_exit);
  current_session = session = std::make_shared<Session>(settings);
  return session;
}

// The runtime has two queues for background work, beside the threads that an edit waits for.
Session::Session(const Settings& its_settings)
    : settings(its_settings),
      terminal(settings.current_folder),
      process_(uv_os_getpid()),
      workers_(std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U) + 2) {
  const CleanThreadStart clean;
  modules_.emplace(settings, terminal, [this] { wake(); });
  thread_ = std::thread([this] { run(); });
}

Session::~Session() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
    // One thread may have begun to exit as another destroyed the last device.
    is_exiting_ = false;
  }
  gate_.notify_all();
  woken_.notify_one();
  thread_.join();
  workers_.stop();
  guarded([&] { modules_->finish(time_to_finish); });
}

/// The driver and other layers are about to destroy their static objects, so no thread of Kiln's may be in
/// them.
void Session::before_exit() {
  // No lock, since another thread may have held it when this process was forked.
  const std::shared_ptr<Session> session = current_session.lock();
  if (!session || session->process_ != uv_os_getpid()) return;
  std::unique_lock lock(session->mutex_);
  session->is_exiting_ = true;
  session->gate_.wait_for(lock, time_to_finish, [&] { return session->working_ == 0; });
  lock.unlock();
  guarded([&] { session->modules_->finish(time_to_finish); });
}

void Session::add(Client& client) {
  const std::lock_guard lock(clients_mutex_);
  clients_.push_back(&client);
  wake();
}

void Session::remove(Client& client) {
  {
    const std::lock_guard lock(clients_mutex_);
    std::erase(clients_, &client);
  }
  // If a static destructor is destroying the device, its runtime is about to wait for its jobs.
  const std::lock_guard lock(mutex_);
  is_exiting_ = false;
  gate_.notify_all();
}

void Session::wake() {
  const std::lock_guard lock(mutex_);
  is_woken_ = true;
  woken_.notify_one();
}

void Session::run_job(std::function<void()> job) {
  const CleanThreadStart clean;
  workers_.run([this, job = std::move(job)] { run_unless_exiting(job); });
}

void Session::run_unless_exiting(const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  gate_.wait(lock, [&] { return !is_exiting_; });
  ++working_;
  lock.unlock();
  guarded(work);
  lock.lock();
  if (--working_ == 0) gate_.notify_all();
}

void Session::run() {
  for (;;) {
    Clock::time_point due = Clock::now() + std::chrono::hours(1);
    run_unless_exiting([&] {
      due = std::min(due, modules_->update());
      const std::lock_guard lock(clients_mutex_);
      for (Client* client : clients_) due = std::min(due, client->update());
    });
    std::unique_lock lock(mutex_);
    woken_.wait_until(lock, due, [&] { return is_woken_ || is_stopping_; });
    if (is_stopping_) return;
    is_woken_ = false;
  }
}

}  // namespace kiln::layer
