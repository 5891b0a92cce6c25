#include "engine/runtime/jobs.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace kiln::reload {

Jobs::Jobs(std::function<void(Job)> host_runner) : host_runner_(std::move(host_runner)) {
  if (host_runner_) return;
  // Two at least: a newer save must not wait for the driver to finish with an older one.
  const unsigned count = std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U);
  while (threads_.size() < count) threads_.emplace_back([this] { work(); });
}

void Jobs::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  has_work_.notify_all();
  wait_until_idle();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

void Jobs::run(Job job) {
  std::unique_lock lock(mutex_);
  if (stopping_) return;
  ++unfinished_;
  if (host_runner_) {
    lock.unlock();
    // Shared, so that no copy which the host keeps holds on to what the job captured.
    host_runner_([this, shared = std::make_shared<Job>(std::move(job))] { finish(*shared); });
  } else {
    queue_.push_back(std::move(job));
    lock.unlock();
    has_work_.notify_one();
  }
}

void Jobs::run_in_background(Job job) {
  std::unique_lock lock(mutex_);
  background_.push_back(std::move(job));
  if (background_.size() > 1) return;
  lock.unlock();
  run([this] { run_next_in_background(); });
}

void Jobs::wait_until_idle() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return unfinished_ == 0; });
}

void Jobs::run_next_in_background() {
  std::unique_lock lock(mutex_);
  Job job = std::move(background_.front());
  lock.unlock();
  std::exchange(job, nullptr)();
  lock.lock();
  background_.pop_front();
  if (background_.empty()) return;
  lock.unlock();
  run([this] { run_next_in_background(); });
}

void Jobs::finish(Job& job) {
  std::unique_lock lock(mutex_);
  const bool wanted = !stopping_;
  lock.unlock();
  if (wanted) job();
  job = nullptr;
  lock.lock();
  if (--unfinished_ == 0) idle_.notify_all();
}

void Jobs::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
    if (queue_.empty()) return;
    Job job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    finish(job);
  }
}

}  // namespace kiln::reload
