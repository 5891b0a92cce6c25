// All that Kiln does differently for Dear ImGui 1.86, which Debian 12 ships: 1.87 changed how keys are read.
// It is installed, since hosts compile the inspector and the editor against their own ImGui.
#pragma once

#include <array>
#include <utility>

#include <imgui.h>

#include <kiln/keystroke.hpp>

namespace kiln::detail {

/// From 1.92 on a font has no size of its own, and takes the current one.
inline void push_font(ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(font, 0);
#else
  ImGui::PushFont(font);
#endif
}

/// Whether the current font has a glyph of its own for the character.
[[nodiscard]] inline bool font_has(char32_t code) {
#if IMGUI_VERSION_NUM >= 19200
  auto& font = *ImGui::GetFontBaked();
#else
  auto& font = *ImGui::GetFont();
#endif
  return code <= IM_UNICODE_CODEPOINT_MAX && font.FindGlyphNoFallback(static_cast<ImWchar>(code)) != nullptr;
}

/// In the order of Keystroke::Key.
inline constexpr std::array editing_keys{
    ImGuiKey_Tab,    ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_UpArrow, ImGuiKey_DownArrow,
    ImGuiKey_PageUp, ImGuiKey_PageDown,  ImGuiKey_Home,       ImGuiKey_End,     ImGuiKey_Insert,
    ImGuiKey_Delete, ImGuiKey_Backspace, ImGuiKey_Enter,      ImGuiKey_Escape};

#if IMGUI_VERSION_NUM >= 18700

inline constexpr ImGuiKey keypad_enter = ImGuiKey_KeypadEnter;

[[nodiscard]] inline bool key_pressed(ImGuiKey key) { return ImGui::IsKeyPressed(key, false); }

/// What ImGui::IsKeyPressed takes for it.
[[nodiscard]] inline ImGuiKey imgui_key(Keystroke::Key key) {
  const auto number = static_cast<int>(key);
  if (key <= Keystroke::Key::escape) return editing_keys[number];
  return key == Keystroke::Key::slash ? ImGuiKey_Slash : static_cast<ImGuiKey>(ImGuiKey_A + number - 'A');
}

#else

inline constexpr ImGuiKey keypad_enter = ImGuiKey_KeyPadEnter;

/// The only letters that this release has names for.
inline constexpr std::pair<char, ImGuiKey> named_letters[] = {{'A', ImGuiKey_A}, {'C', ImGuiKey_C},
                                                              {'V', ImGuiKey_V}, {'X', ImGuiKey_X},
                                                              {'Y', ImGuiKey_Y}, {'Z', ImGuiKey_Z}};

/// `key` must be one of the few that this release has a name for.
[[nodiscard]] inline bool key_pressed(ImGuiKey key) {
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
}

/// What ImGui::IsKeyPressed takes for it. GLFW and Windows both number letters by their capitals.
[[nodiscard]] inline int imgui_key(Keystroke::Key key) {
  const auto number = static_cast<int>(key);
  if (key <= Keystroke::Key::escape) return ImGui::GetKeyIndex(editing_keys[number]);
  for (const auto& [letter, name] : named_letters) {
    if (letter == number) return ImGui::GetKeyIndex(name);
  }
  return number;
}

#endif

[[nodiscard]] inline bool save_key_pressed() {
  return ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed(imgui_key(static_cast<Keystroke::Key>('S')), false);
}

}  // namespace kiln::detail
