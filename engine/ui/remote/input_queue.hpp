// Gives Dear ImGui the user's input in its order, however much of it comes in one frame.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include <imgui.h>

#include "engine/ui/remote/input.hpp"

namespace kiln::remote {

/// ImGui looks at the state once a frame, so it can tell apart one click, one key or one run of text. The
/// rest waits here. The code editor need not wait: it takes all the keystrokes up to the next click.
class InputQueue {
 public:
  /// `observe` sees each input as its turn comes.
  explicit InputQueue(std::function<void(const Input&)> observe = {}) : observe_(std::move(observe)) {}

  void push(Input input) { waiting_.emplace_back(std::move(input)); }
  /// It is called when all the input before it has been passed on.
  void push_action(std::function<void()> action) { waiting_.emplace_back(std::move(action)); }
  /// Otherwise it needs another frame.
  [[nodiscard]] bool is_empty() const { return waiting_.empty() && tapped_.empty(); }

  /// Call it just before ImGui::NewFrame. It overrides what a back end has said of the mouse.
  void feed_imgui();
  /// Those that ImGui got for this frame, and then those that wait.
  [[nodiscard]] std::optional<Keystroke> take_keystroke();

 private:
  /// What ImGui has got for this frame.
  struct Fed {
    [[nodiscard]] bool needs_its_modifiers() const { return scroll || ordered_tap || ordered_text; }

    bool move = false;
    bool scroll = false;
    bool button = false;
    bool keystroke = false;
    /// A keystroke whose order among the others matters.
    bool ordered_tap = false;
    bool ordered_text = false;
  };

  /// Runs the actions that are before it.
  [[nodiscard]] const Input* next_input();
  Input pop();
  [[nodiscard]] bool fits_frame(const Input& input) const;
  void feed(const Input& input);
  void tap(int imgui_key);

  std::function<void(const Input&)> observe_;
  std::deque<std::variant<Input, std::function<void()>>> waiting_;
  Fed fed_;
  std::deque<Keystroke> keystrokes_;
  /// ImGui's keys that are down for this one frame.
  std::vector<int> tapped_;
  Modifiers modifiers_;
  ImVec2 pointer_{-FLT_MAX, -FLT_MAX};
  /// The pointer moved among the keystrokes that were taken, which ImGui has yet to see.
  bool has_skipped_move_ = false;
  std::array<bool, ImGuiMouseButton_COUNT> buttons_{};
};

}  // namespace kiln::remote
