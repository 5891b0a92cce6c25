#include "engine/app/playback.hpp"

#include <algorithm>

#include "shadergen/platform/system.hpp"

namespace kiln::app {
namespace {

constexpr double step_seconds = 1.0 / 60;
/// A longer gap was a stall or a minimized window, which a simulation should not take as one step.
constexpr double longest_frame_seconds = 0.5;

std::array<float, 4> local_date() {
  const auto now = std::chrono::system_clock::now();
  const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
  const std::tm date = platform::local_time(seconds);
  const std::chrono::duration<float> fraction = now - std::chrono::system_clock::from_time_t(seconds);
  return {static_cast<float>(date.tm_year + 1900), static_cast<float>(date.tm_mon),
          static_cast<float>(date.tm_mday),
          static_cast<float>((date.tm_hour * 60 + date.tm_min) * 60 + date.tm_sec) + fraction.count()};
}

bool same_input(const scene::FrameInput& one, const scene::FrameInput& other) {
  const auto parts = [](const scene::FrameInput& input) {
    return std::tie(input.time, input.keys, input.pointer.x, input.pointer.y, input.pointer.pressed,
                    input.pointer.scroll, input.pointer.panning);
  };
  return parts(one) == parts(other) && one.pointer.scroll == 0;
}

}  // namespace

std::optional<scene::FrameInput> Playback::take_redo() {
  if (!moves_on() || !held_ || !std::exchange(was_watched_, false)) return std::nullopt;
  scene::FrameInput input = *held_;
  input.replay = scene::Replay::exactly;
  input.restarts = false;
  return input;
}

scene::FrameInput Playback::next(scene::FrameInput input, bool is_watched) {
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> elapsed = now - std::exchange(last_frame_, now).value_or(now);
  if (moves_on()) {
    input.restarts = std::exchange(clock.restart, false);
    input.time_delta = clock.paused || has_fixed_step || input.restarts
                           ? step_seconds
                           : std::min(elapsed.count(), longest_frame_seconds);
    if (!clock.paused || std::exchange(clock.step, false)) clock.time += input.time_delta;
    if (input.restarts) clock.time = 0;
    input.time = clock.time;
    input.date = local_date();
    input.replay = clock.paused || is_watched ? scene::Replay::prepare : scene::Replay::none;
  } else {
    input.time = clock.time;
    input.time_delta = held_->time_delta;
    input.date = held_->date;
    input.replay = same_input(input, *held_) ? scene::Replay::exactly : scene::Replay::with_new_input;
  }
  held_ = input.replay != scene::Replay::none ? std::optional(input) : std::nullopt;
  was_watched_ = is_watched;
  return input;
}

}  // namespace kiln::app
