#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace kiln::reload {

/// Runs work on the host's threads, or else on a few of its own.
class Jobs {
 public:
  using Job = std::function<void()>;

  explicit Jobs(std::function<void(Job)> host_runner = {});
  ~Jobs() { stop(); }

  /// Waits for the jobs that have started, and drops the others and any that come later.
  void stop();

  void run(Job job);
  /// For what nobody waits on. These run one at a time, so that a save always finds a free thread.
  void run_in_background(Job job);
  void wait_until_idle();

 private:
  void run_next_in_background();
  void finish(Job& job);
  void work();

  std::function<void(Job)> host_runner_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable idle_;
  std::deque<Job> queue_;
  /// Its first job is the one that is running.
  std::deque<Job> background_;
  std::size_t unfinished_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace kiln::reload
