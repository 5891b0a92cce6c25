// The one way in which Kiln works in the background.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace kiln {

/// Runs jobs in the order of their arrival. Any thread may call it.
class JobQueue {
 public:
  using Job = std::function<void()>;
  using Scheduler = std::function<void(Job)>;

  /// Its threads start with the first job. With a scheduler, such as a host's job system, it has none.
  explicit JobQueue(std::size_t thread_count, Scheduler scheduler = {})
      : thread_count_(thread_count), scheduler_(std::move(scheduler)) {}
  ~JobQueue() { stop(); }

  void run(Job job);
  /// For work that nobody waits on. These jobs run one at a time, which leaves the other threads free.
  void run_in_background(Job job);
  void wait_until_idle();

  /// Waits for the jobs that have started, and drops the others and any that come later.
  void stop();

 private:
  void run_next_in_background();
  void execute(Job& job);
  void work(std::condition_variable& bell);

  std::size_t thread_count_;
  Scheduler scheduler_;
  std::mutex mutex_;
  /// One for each thread, and those of the threads that sleep. The last to fall asleep is woken first, since
  /// its caches and its heap are warm.
  std::deque<std::condition_variable> bells_;
  std::vector<std::condition_variable*> sleepers_;
  std::condition_variable idle_;
  std::deque<Job> queue_;
  /// Its first job is the one that is running.
  std::deque<Job> background_;
  std::size_t unfinished_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace kiln
