#pragma once

#include <functional>
#include <thread>

namespace kiln::platform {

/// Puts off SIGINT, SIGTERM and SIGHUP for as long as it lives, so that the program can keep its user's work.
/// Then the signal takes the course that it would have taken. A program that does not answer is ended by
/// another that comes some seconds later. There may be one at a time. On Windows the signals are Ctrl+C,
/// Ctrl+Break and the closing of the console, which the system puts off for only five seconds.
class StopSignals {
 public:
  /// `on_signal` is called once, on another thread.
  explicit StopSignals(std::function<void()> on_signal);
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

 private:
  std::thread listener_;
};

}  // namespace kiln::platform
