#include "engine/ui/remote/input_queue.hpp"

#include <utility>

#include <imgui_internal.h>

#include <kiln/detail/imgui_versions.hpp>

namespace kiln::remote {
namespace {

// 1.87 replaced ImGuiIO's state with events.
#if IMGUI_VERSION_NUM >= 18700

constexpr int space_key = ImGuiKey_Space;

void prepare_input(ImGuiIO& io) { io.ConfigInputTrickleEventQueue = false; }

void set_key(ImGuiIO& io, int key, bool down) {
  io.AddKeyEvent(static_cast<ImGuiKey>(key), down);
  if (down) ImGui::GetKeyData(static_cast<ImGuiKey>(key))->DownDuration = -1;
}

void set_modifiers(ImGuiIO& io, Modifiers modifiers) {
  io.AddKeyEvent(ImGuiMod_Ctrl, modifiers.control);
  io.AddKeyEvent(ImGuiMod_Shift, modifiers.shift);
  io.AddKeyEvent(ImGuiMod_Alt, modifiers.alt);
}

void set_pointer(ImGuiIO& io, ImVec2 place) { io.AddMousePosEvent(place.x, place.y); }
void set_button(ImGuiIO& io, int button, bool down) { io.AddMouseButtonEvent(button, down); }
void add_wheel(ImGuiIO& io, float x, float y) { io.AddMouseWheelEvent(x, y); }

#else

constexpr int space_key = ' ';

void prepare_input(ImGuiIO& io) {
  for (std::size_t key = 0; key < detail::editing_keys.size(); ++key)
    io.KeyMap[detail::editing_keys[key]] = static_cast<int>(key);
  for (const auto& [letter, name] : detail::named_letters)
    io.KeyMap[name] = static_cast<unsigned char>(letter);
  io.KeyMap[ImGuiKey_Space] = space_key;
}

void set_key(ImGuiIO& io, int key, bool down) {
  io.KeysDown[key] = down;
  if (down) io.KeysDownDuration[key] = -1;
}

void set_modifiers(ImGuiIO& io, Modifiers modifiers) {
  io.KeyCtrl = modifiers.control;
  io.KeyShift = modifiers.shift;
  io.KeyAlt = modifiers.alt;
}

void set_pointer(ImGuiIO& io, ImVec2 place) { io.MousePos = place; }
void set_button(ImGuiIO& io, int button, bool down) { io.MouseDown[button] = down; }

void add_wheel(ImGuiIO& io, float x, float y) {
  io.MouseWheelH += x;
  io.MouseWheel += y;
}

#endif

/// Space and the letters, which are shortcuts too.
std::optional<int> key_that_types(const std::string& text) {
  if (text == " ") return space_key;
  const int capital = text.size() == 1 ? text[0] & ~0x20 : 0;
  if (capital < 'A' || capital > 'Z') return std::nullopt;
  return detail::imgui_key(static_cast<Key>(capital));
}

Keystroke keystroke_of(const Input& input) {
  if (input.kind == Input::Kind::type) return {.text = input.text};
  return {input.key, input.modifiers, {}};
}

/// With no text field active, plain keys are likely a scene's. If each took a frame, a key that is held down
/// would make the mouse wait.
bool is_ordered(const Input& input) { return ImGui::GetIO().WantTextInput || input.modifiers.control; }

}  // namespace

const Input* InputQueue::next_input() {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    if (const Input* input = std::get_if<Input>(&waiting_.front())) return input;
    std::get<std::function<void()>>(waiting_.front())();
  }
  return nullptr;
}

Input InputQueue::pop() {
  Input input = std::get<Input>(std::move(waiting_.front()));
  waiting_.pop_front();
  if (observe_) observe_(input);
  return input;
}

bool InputQueue::fits_frame(const Input& input) const {
  // What a click does to the focus is known only when its frame ends.
  if (fed_.button) return false;
  switch (input.kind) {
    case Input::Kind::press:
    case Input::Kind::release:
      // Some widgets take a click only where the last frame saw the pointer, and a drag ends where it last
      // saw it.
      return !fed_.move && !fed_.keystroke;
    case Input::Kind::tap:
    case Input::Kind::modify:
    case Input::Kind::close:
      return !fed_.needs_its_modifiers();
    case Input::Kind::type:
      return !fed_.ordered_tap;
    case Input::Kind::move:
    case Input::Kind::scroll:
      break;
  }
  return true;
}

/// It counts as a new press, even if the key was down in the last frame.
void InputQueue::tap(int imgui_key) { set_key(ImGui::GetIO(), tapped_.emplace_back(imgui_key), true); }

void InputQueue::feed(const Input& input) {
  if (!fed_.needs_its_modifiers()) modifiers_ = input.modifiers;
  switch (input.kind) {
    case Input::Kind::move:
      fed_.move |= input.x != pointer_.x || input.y != pointer_.y;
      pointer_ = {input.x, input.y};
      return;
    case Input::Kind::press:
    case Input::Kind::release:
      fed_.button = true;
      buttons_[input.button] = input.kind == Input::Kind::press;
      return;
    case Input::Kind::scroll:
      fed_.scroll = true;
      return add_wheel(ImGui::GetIO(), input.x, input.y);
    case Input::Kind::modify:
    case Input::Kind::close:
      return;
    case Input::Kind::tap:
      fed_.ordered_tap = is_ordered(input);
      tap(detail::imgui_key(input.key));
      break;
    case Input::Kind::type:
      fed_.ordered_text = is_ordered(input);
      ImGui::GetIO().AddInputCharactersUTF8(input.text.c_str());
      if (const std::optional<int> key = key_that_types(input.text)) tap(*key);
      break;
  }
  fed_.keystroke = true;
  keystrokes_.push_back(keystroke_of(input));
}

void InputQueue::feed_imgui() {
  ImGuiIO& io = ImGui::GetIO();
  prepare_input(io);
  for (const int key : std::exchange(tapped_, {})) set_key(io, key, false);
  keystrokes_.clear();
  fed_ = {.move = std::exchange(has_skipped_move_, false)};
  for (const Input* input = next_input(); input != nullptr && fits_frame(*input); input = next_input())
    feed(pop());
  set_modifiers(io, modifiers_);
  set_pointer(io, pointer_);
  for (std::size_t button = 0; button < buttons_.size(); ++button)
    set_button(io, static_cast<int>(button), buttons_[button]);
}

std::optional<Keystroke> InputQueue::take_keystroke() {
  if (!keystrokes_.empty()) {
    Keystroke first = std::move(keystrokes_.front());
    keystrokes_.pop_front();
    return first;
  }
  for (const Input* next = next_input(); next != nullptr && !fed_.button; next = next_input()) {
    const Input::Kind kind = next->kind;
    const bool is_keystroke = kind == Input::Kind::tap || kind == Input::Kind::type;
    if (!is_keystroke && kind != Input::Kind::move && kind != Input::Kind::modify) break;
    const Input input = pop();
    if (is_keystroke) return keystroke_of(input);
    modifiers_ = input.modifiers;
    if (kind != Input::Kind::move) continue;
    has_skipped_move_ |= input.x != pointer_.x || input.y != pointer_.y;
    pointer_ = {input.x, input.y};
  }
  return std::nullopt;
}

}  // namespace kiln::remote
