// Keeping a command buffer's commands costs about as much as recording them, and is wasted if the program
// records it anew for each frame. Many such programs do not say ONE_TIME_SUBMIT, so Kiln goes by what it has
// seen.
#pragma once

#include <cstddef>

namespace kiln::layer {

class ReuseHistory {
 public:
  /// A program that is being resized looks the same for a while, and a few commands cost next to nothing.
  [[nodiscard]] bool is_worth_keeping() const {
    return wasted_recordings_ < patience_ || wasted_commands_ < 20'000;
  }

  /// A recording that was kept has been dropped after one use.
  void note_waste(std::size_t commands) {
    constexpr std::size_t cost_of_a_recording = 32;
    ++wasted_recordings_;
    wasted_commands_ += commands + cost_of_a_recording;
  }

  /// A recording was used more than once. If Kiln has missed that one, it gave up too soon.
  void note_reuse(bool was_missed) {
    wasted_recordings_ = wasted_commands_ = 0;
    if (was_missed && patience_ < 1'000'000) patience_ *= 16;
  }

 private:
  std::size_t wasted_recordings_ = 0;
  std::size_t wasted_commands_ = 0;
  std::size_t patience_ = 16;
};

}  // namespace kiln::layer
