// All that Kiln does differently for Dear ImGui 1.86, which Debian 12 ships: 1.87 changed how keys are read.
// It is installed, since hosts compile the inspector and the editor against their own ImGui.
#pragma once

#include <span>

#include <imgui.h>

namespace kiln::detail {

/// From 1.92 on a font has no size of its own, and takes the current one.
inline void push_font(ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(font, 0);
#else
  ImGui::PushFont(font);
#endif
}

/// Keys that went down since the last frame, by the window library's numbers.
struct KeyTaps {
  std::span<const int> pressed;
  /// Those that were passed as pressed for the last frame, and are up by now.
  std::span<const int> released;
  bool control = false;
  bool shift = false;
};

#if IMGUI_VERSION_NUM >= 18700

[[nodiscard]] inline bool key_pressed(ImGuiKey key) { return ImGui::IsKeyPressed(key, false); }

[[nodiscard]] inline bool save_key_pressed() { return ImGui::GetIO().KeyCtrl && key_pressed(ImGuiKey_S); }

/// These releases queue key events, and so miss none.
inline void pass_key_taps(const KeyTaps& /*taps*/) {}

#else

/// `key` must be one of the few that this release has a name for.
[[nodiscard]] inline bool key_pressed(ImGuiKey key) {
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
}

/// The S key has no name yet. GLFW and Windows both number letters by their capitals.
[[nodiscard]] inline bool save_key_pressed() {
  return ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed('S', false);
}

/// This release looks at the keys once a frame, and would miss a shorter tap. Call it just before NewFrame.
inline void pass_key_taps(const KeyTaps& taps) {
  ImGuiIO& io = ImGui::GetIO();
  for (const int key : taps.released) io.KeysDown[key] = false;
  for (const int key : taps.pressed) {
    io.KeysDown[key] = true;
    io.KeysDownDuration[key] = -1;
  }
  io.KeyCtrl = taps.control;
  io.KeyShift = taps.shift;
}

#endif

}  // namespace kiln::detail
