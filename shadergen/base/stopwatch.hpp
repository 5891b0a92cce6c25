#pragma once

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include <kiln/compile_options.hpp>

namespace kiln {

/// Appends the time since the previous lap, so that the steps add up to the whole.
class Stopwatch {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Stopwatch(std::vector<StepTime>& steps, Clock::time_point start = Clock::now())
      : steps_(steps), start_(start) {}

  void lap(std::string step) {
    const Clock::time_point now = Clock::now();
    steps_.push_back({std::move(step), now - std::exchange(start_, now)});
  }

 private:
  std::vector<StepTime>& steps_;
  Clock::time_point start_;
};

}  // namespace kiln
