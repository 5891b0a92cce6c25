#include "engine/app/input_recorder.hpp"

#include <algorithm>
#include <cfloat>
#include <optional>

// After Vulkan's header, as in every file that may be compiled together with this one.
#include <vulkan/vulkan_core.h>
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace kiln::app {
namespace {

using remote::Key;

std::optional<Key> editing_key(int key) {
  constexpr std::pair<int, Key> keys[] = {
      {GLFW_KEY_TAB, Key::tab},       {GLFW_KEY_LEFT, Key::left},      {GLFW_KEY_RIGHT, Key::right},
      {GLFW_KEY_UP, Key::up},         {GLFW_KEY_DOWN, Key::down},      {GLFW_KEY_PAGE_UP, Key::page_up},
      {GLFW_KEY_HOME, Key::home},     {GLFW_KEY_END, Key::end},        {GLFW_KEY_PAGE_DOWN, Key::page_down},
      {GLFW_KEY_INSERT, Key::insert}, {GLFW_KEY_DELETE, Key::erase},   {GLFW_KEY_BACKSPACE, Key::backspace},
      {GLFW_KEY_ENTER, Key::enter},   {GLFW_KEY_KP_ENTER, Key::enter}, {GLFW_KEY_ESCAPE, Key::escape}};
  const auto* found = std::ranges::find(keys, key, &std::pair<int, Key>::first);
  return found != std::end(keys) ? std::optional(found->second) : std::nullopt;
}

remote::Modifiers modifiers_of(int bits) {
  return {(bits & GLFW_MOD_CONTROL) != 0, (bits & GLFW_MOD_SHIFT) != 0, (bits & GLFW_MOD_ALT) != 0};
}

/// Null for a key that is no modifier.
bool* modifier_of(int key, remote::Modifiers& modifiers) {
  if (key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL) return &modifiers.control;
  if (key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT) return &modifiers.shift;
  return key == GLFW_KEY_LEFT_ALT || key == GLFW_KEY_RIGHT_ALT ? &modifiers.alt : nullptr;
}

std::string utf8_of(unsigned character) {
  if (character < 0x80) return {static_cast<char>(character)};
  const int following = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  std::string bytes{static_cast<char>((0xFF80U >> following) | (character >> (6 * following)))};
  for (int at = following - 1; at >= 0; --at)
    bytes += static_cast<char>(0x80U | ((character >> (6 * at)) & 0x3FU));
  return bytes;
}

}  // namespace

std::optional<Key> shortcut_key(int key, int scancode) {
  const char* const name = key != GLFW_KEY_UNKNOWN ? glfwGetKeyName(key, scancode) : nullptr;
  if (name != nullptr && *name >= 'a' && *name <= 'z') return static_cast<Key>(*name - 'a' + 'A');
  if (key == GLFW_KEY_SLASH || (name != nullptr && *name == '/')) return Key::slash;
  return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? std::optional(static_cast<Key>(key)) : std::nullopt;
}

InputRecorder::InputRecorder(GLFWwindow* window, std::function<void(remote::Input)> record)
    : window_(window), record_(std::move(record)) {
  glfwGetCursorPos(window, &x_, &y_);
}

void InputRecorder::add(remote::Input input) {
  // Text has none, since Windows reports AltGr as Ctrl and Alt.
  if (input.kind != remote::Input::Kind::type) input.modifiers = modifiers_;
  input.time = std::chrono::steady_clock::now();
  record_(std::move(input));
}

void InputRecorder::on_key(int key, int scancode, int action, int modifiers) {
  modifiers_ = modifiers_of(modifiers);
  // X11 gives the modifiers as they were before the event.
  if (bool* modifier = modifier_of(key, modifiers_)) {
    *modifier = action != GLFW_RELEASE;
    if (action != GLFW_REPEAT) add({.kind = remote::Input::Kind::modify});
    return;
  }
  if (action == GLFW_RELEASE) return;
  std::optional<Key> tapped = editing_key(key);
  if (!tapped && modifiers_.control) tapped = shortcut_key(key, scancode);
  if (!tapped) return;
  const bool pastes = *tapped == static_cast<Key>('V') || (*tapped == Key::insert && modifiers_.shift);
  const char* const pasted = pastes ? glfwGetClipboardString(window_) : nullptr;
  add({.kind = remote::Input::Kind::tap, .key = *tapped, .text = pasted != nullptr ? pasted : ""});
}

void InputRecorder::on_character(unsigned character) {
  add({.kind = remote::Input::Kind::type, .text = utf8_of(character)});
}

void InputRecorder::on_move(double x, double y) { add_move(x_ = x, y_ = y); }

void InputRecorder::on_window_move() { glfwGetCursorPos(window_, &x_, &y_); }

void InputRecorder::add_move(double x, double y) {
  add({.kind = remote::Input::Kind::move, .x = static_cast<float>(x), .y = static_cast<float>(y)});
}

void InputRecorder::on_leave() {
  // A drag goes on outside the window. Otherwise this is ImGui's place for a pointer that is nowhere.
  for (int button = 0; button <= GLFW_MOUSE_BUTTON_MIDDLE; ++button) {
    if (glfwGetMouseButton(window_, button) == GLFW_PRESS) return;
  }
  add_move(-FLT_MAX, -FLT_MAX);
}

void InputRecorder::on_button(int button, int action, int modifiers) {
  if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
  modifiers_ = modifiers_of(modifiers);
  // The inspector may have joined since the pointer last moved.
  add_move(x_, y_);
  add({.kind = action == GLFW_PRESS ? remote::Input::Kind::press : remote::Input::Kind::release,
       .button = static_cast<std::uint8_t>(button)});
}

void InputRecorder::on_scroll(double x, double y) {
  add_move(x_, y_);
  add({.kind = remote::Input::Kind::scroll, .x = static_cast<float>(x), .y = static_cast<float>(y)});
}

}  // namespace kiln::app
