#include "keyboard.hpp"

#include <imgui_internal.h>

#include <kiln/detail/imgui_versions.hpp>

namespace kiln::inspector {
namespace {

/// ImGui does not say in which order they came. From 1.87 on it spreads them over frames, which keeps it.
std::vector<Keystroke> keystrokes_of_frame() {
  const ImGuiIO& io = ImGui::GetIO();
  const Keystroke::Modifiers modifiers{io.KeyCtrl, io.KeyShift, io.KeyAlt};
  std::vector<Keystroke> strokes;
  for (const ImWchar character : io.InputQueueCharacters) {
    // Some back ends send Tab, Enter and Ctrl+letter as characters too.
    if (character < ' ' || character == 0x7F) continue;
    char bytes[5]{};
    ImTextCharToUtf8(bytes, character);
    strokes.push_back({.text = bytes});
  }
  const auto add_if_pressed = [&](Keystroke::Key key) {
    if (ImGui::IsKeyPressed(detail::imgui_key(key))) strokes.push_back({key, modifiers, {}});
  };
  for (std::size_t key = 0; key < detail::editing_keys.size(); ++key)
    add_if_pressed(static_cast<Keystroke::Key>(key));
  if (detail::key_pressed(detail::keypad_enter)) strokes.push_back({Keystroke::Key::enter, modifiers, {}});
  if (!modifiers.control) return strokes;
  add_if_pressed(Keystroke::Key::slash);
  for (char letter = 'A'; letter <= 'Z'; ++letter) add_if_pressed(static_cast<Keystroke::Key>(letter));
  return strokes;
}

/// A template, since only newer releases have the member.
void want_text_input(auto& context) {
  context.WantTextInputNextFrame = context.WantCaptureKeyboardNextFrame = 1;
  if constexpr (requires { context.PlatformImeData.WantTextInput; })
    context.PlatformImeData.WantTextInput = true;
}

}  // namespace

void for_each_keystroke(const InspectorHost& host, const std::function<bool(const Keystroke&)>& take) {
  if (host.next_keystroke) {
    while (const std::optional<Keystroke> stroke = host.next_keystroke()) {
      if (!take(*stroke)) return;
    }
    return;
  }
  for (const Keystroke& stroke : keystrokes_of_frame()) {
    if (!take(stroke)) return;
  }
}

void claim_keyboard() { want_text_input(*ImGui::GetCurrentContext()); }

Clipboard imgui_clipboard() {
  return {.read =
              [] {
                const char* const text = ImGui::GetClipboardText();
                return std::string(text != nullptr ? text : "");
              },
          .write = [](const std::string& text) { ImGui::SetClipboardText(text.c_str()); }};
}

}  // namespace kiln::inspector
