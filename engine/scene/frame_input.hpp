#pragma once

#include <array>
#include <bitset>

#include <vulkan/vulkan_core.h>

namespace kiln::scene {

struct Pointer {
  /// In pixels from the picture's top left.
  float x = 0;
  float y = 0;
  bool pressed = false;
  /// Wheel notches since the previous frame.
  float scroll = 0;
  /// The right or the middle button is down.
  bool panning = false;
};

/// Drawing one frame several times, each from the state that the first started from.
enum class Replay : std::uint8_t {
  none,
  /// A new frame, which may be drawn again.
  prepare,
  /// These draw the previous one again.
  exactly,
  with_new_input,
};

struct FrameInput {
  VkExtent2D size{};
  /// In seconds.
  double time = 0;
  double time_delta = 0;
  Pointer pointer;
  /// Year, month from 0, day from 1, and seconds since midnight.
  std::array<float, 4> date{2000, 0, 1, 0};
  /// The keys that are down, by JavaScript's key codes.
  std::bitset<256> keys;
  Replay replay = Replay::none;
  /// Sets the frame up and runs no pass, for a replay to draw it.
  bool only_prepares = false;
  /// Measure each pass on the device.
  bool timed = false;
  /// Makes this the scene's first frame: images and buffers start over, and every pass runs.
  bool restarts = false;
};

}  // namespace kiln::scene
