#pragma once

#include <chrono>
#include <mutex>
#include <utility>

#include <fmt/core.h>

#include "shadergen/platform/system.hpp"
#include "tools/kiln/command.hpp"

namespace kiln::cli {

/// One line of standard error, if that is a terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// Any thread may call it.
  void show(std::size_t done, std::size_t total) {
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (!is_terminal_ || (now < next_ && done < total)) return;
    next_ = now + std::chrono::milliseconds(50);
    is_shown_ = true;
    constexpr std::size_t width = 30;
    print_error(fmt::format("\r[{:{}}] {}/{}", std::string(done * width / total, '#'), width, done, total));
  }

  /// Clears the line for a message.
  void erase() {
    const std::lock_guard lock(mutex_);
    if (std::exchange(is_shown_, false)) print_error("\r\x1b[K");
  }

 private:
  bool is_terminal_ = platform::standard_error_is_terminal();
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_;
  bool is_shown_ = false;
};

}  // namespace kiln::cli
