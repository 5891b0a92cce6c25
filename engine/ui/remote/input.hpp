// What the user does in a window, for a Dear ImGui context in this process or another.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include <kiln/keystroke.hpp>

namespace kiln::remote {

using Key = Keystroke::Key;
using Modifiers = Keystroke::Modifiers;

struct Input {
  enum class Kind : std::uint8_t {
    /// To `x` and `y`, in ImGui's units.
    move,
    /// Of `button`, which is numbered as in ImGui.
    press,
    release,
    /// By `x` and `y` notches.
    scroll,
    /// `key` went down or repeated. Keys are never held, so that a slow receiver makes up no repeats.
    tap,
    type,
    /// Only the modifiers changed.
    modify,
    close,
  };

  Kind kind = Kind::modify;
  Modifiers modifiers;
  /// The clock is the same in every process. By it two late clicks are not taken for a double one.
  std::chrono::steady_clock::time_point time;
  float x = 0;
  float y = 0;
  std::uint8_t button = 0;
  Key key = Key::escape;
  /// What was typed, or for a tap that pastes, the clipboard's.
  std::string text;
  /// How many of the receiver's copies the clipboard had been given by then.
  std::uint32_t copies = 0;
};

}  // namespace kiln::remote
