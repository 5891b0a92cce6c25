// The window's clock. A paused scene draws one frame again and again from the same start, so that edits show
// and probes see what is on the screen, while nothing in the scene moves on.
#pragma once

#include <chrono>

#include <kiln/inspector.hpp>

#include "engine/scene/frame_input.hpp"

namespace kiln::app {

class Playback {
 public:
  /// The input of the last frame, if an instrumented pipeline drew it and time is about to move on. Draw it
  /// again with the plain pipelines, so that later frames inherit nothing from the probe.
  [[nodiscard]] std::optional<scene::FrameInput> take_redo();

  /// Fills in the time, the date and the kind of replay.
  [[nodiscard]] scene::FrameInput next(scene::FrameInput input, bool is_watched);

  InspectorHost::Clock clock;
  /// Each frame takes a 60th of a second, however long it really took.
  bool has_fixed_step = false;

 private:
  [[nodiscard]] bool moves_on() const { return !clock.paused || clock.step || clock.restart || !held_; }

  std::optional<std::chrono::steady_clock::time_point> last_frame_;
  std::optional<scene::FrameInput> held_;
  bool was_watched_ = false;
};

}  // namespace kiln::app
