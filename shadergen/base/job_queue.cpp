#include "shadergen/base/job_queue.hpp"

#include <memory>
#include <utility>

#include "shadergen/platform/stack.hpp"

namespace kiln {

void JobQueue::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  for (std::condition_variable& bell : bells_) bell.notify_one();
  wait_until_idle();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

void JobQueue::run(Job job) {
  std::unique_lock lock(mutex_);
  if (stopping_) return;
  ++unfinished_;
  if (scheduler_) {
    lock.unlock();
    // Shared, so that no copy which the scheduler keeps holds on to what the job captured.
    scheduler_([this, shared = std::make_shared<Job>(std::move(job))] { execute(*shared); });
  } else {
    while (threads_.size() < thread_count_)
      threads_.emplace_back([this, &bell = bells_.emplace_back()] { work(bell); });
    queue_.push_back(std::move(job));
    if (sleepers_.empty()) return;
    std::condition_variable& bell = *sleepers_.back();
    sleepers_.pop_back();
    lock.unlock();
    bell.notify_one();
  }
}

void JobQueue::run_in_background(Job job) {
  std::unique_lock lock(mutex_);
  background_.push_back(std::move(job));
  if (background_.size() > 1) return;
  lock.unlock();
  run([this] { run_next_in_background(); });
}

void JobQueue::wait_until_idle() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return unfinished_ == 0; });
}

void JobQueue::run_next_in_background() {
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

void JobQueue::execute(Job& job) {
  std::unique_lock lock(mutex_);
  const bool wanted = !stopping_;
  lock.unlock();
  const auto finish = [&] {
    job = nullptr;
    lock.lock();
    if (--unfinished_ == 0) idle_.notify_all();
  };
  // A scheduler may catch what a job throws, and nobody must then wait for that job.
  try {
    if (wanted) platform::with_deep_stack(job);
  } catch (...) {
    finish();
    throw;
  }
  finish();
}

void JobQueue::work(std::condition_variable& bell) {
  for (;;) {
    std::unique_lock lock(mutex_);
    while (!stopping_ && queue_.empty()) {
      sleepers_.push_back(&bell);
      bell.wait(lock);
      std::erase(sleepers_, &bell);
    }
    if (queue_.empty()) return;
    Job job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    execute(job);
  }
}

}  // namespace kiln
