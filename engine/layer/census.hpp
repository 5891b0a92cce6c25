// Counts the program's frames, and says in which of them Kiln looks at the binds. Looking at all would cost a
// program with many binds several percent of its time.
#pragma once

#include <atomic>
#include <cstdint>

namespace kiln::layer {

/// Any thread may call it, but only one may open it.
class Census {
 public:
  /// From 1.
  [[nodiscard]] std::uint64_t frame() const { return frame_.load(std::memory_order_relaxed); }

  void note_present() {
    submits_since_present_.store(0, std::memory_order_relaxed);
    frame_.fetch_add(1, std::memory_order_relaxed);
  }
  /// Returns whether it ends a frame, as each does in a program that does not present.
  bool note_submit() {
    if (presents()) {
      submits_since_present_.fetch_add(1, std::memory_order_relaxed);
      return false;
    }
    frame_.fetch_add(1, std::memory_order_relaxed);
    return true;
  }

  [[nodiscard]] bool is_open() const { return frame() < until_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool is_timed() const { return is_timed_.load(std::memory_order_relaxed); }

  /// For a few frames, since a program may record ahead. It does nothing while it is open.
  void open(bool is_timed) {
    is_timed_ = is_timed;
    if (is_open()) return;
    earlier_start_ = start_;
    start_ = frame();
    until_ = start_ + (presents() ? 4 : submits_to_see);
  }

  /// For the thread that opens it: a pipeline that was last seen before this frame is not in use.
  [[nodiscard]] std::uint64_t recent_start() const { return is_open() ? earlier_start_ : start_; }

 private:
  static constexpr std::uint64_t most_submits_in_a_frame = 512;
  static constexpr std::uint64_t submits_to_see = 16;

  [[nodiscard]] bool presents() const {
    return submits_since_present_.load(std::memory_order_relaxed) < most_submits_in_a_frame;
  }

  std::atomic<std::uint64_t> frame_ = 1;
  std::atomic<std::uint64_t> submits_since_present_ = most_submits_in_a_frame;
  std::atomic<std::uint64_t> until_ = 1 + submits_to_see;
  std::atomic<bool> is_timed_ = false;
  std::uint64_t start_ = 1;
  std::uint64_t earlier_start_ = 1;
};

}  // namespace kiln::layer
