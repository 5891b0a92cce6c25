// A Dear ImGui context with no back end. Its input comes from a window elsewhere, and its frames go there.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <utility>

#include "engine/ui/remote/messages.hpp"

namespace kiln::remote {

/// It is current only during its own calls, and reads and writes no settings. Contexts may be on different
/// threads.
class Context {
 public:
  /// Null if other code in the process uses the same copy of ImGui, whose current context is one global.
  [[nodiscard]] static std::unique_ptr<Context> create(const Display& display);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] const Texture& font() const { return font_; }
  /// The scales stay as they were at first.
  void resize(const Display& display) { size_ = {display.width, display.height}; }

  void queue(Input input);
  [[nodiscard]] bool has_input() const { return !inputs_.empty() || tapped_; }

  /// Runs one frame with the next input, or the next run of moves or of text. ImGui looks at the state once a
  /// frame, so any more would lose brief presses and the order of keys and text. It gives nothing, and does
  /// not call `draw`, if other code has come to use this copy of ImGui.
  [[nodiscard]] std::optional<Frame> run_frame(const std::function<void()>& draw);

  /// These two give what has happened since they were last called.
  [[nodiscard]] bool take_close_request() { return std::exchange(wants_to_close_, false); }
  [[nodiscard]] std::vector<Copy> take_copies() { return std::exchange(new_copies_, {}); }

 private:
  explicit Context(const Display& display);
  void connect_clipboard();
  void apply(const Input& input);
  void advance_clock(std::chrono::steady_clock::time_point time);

  ImGuiContext* context_;
  Texture font_;
  ImVec2 size_;
  std::deque<Input> inputs_;
  /// It is down for one frame.
  std::optional<Key> tapped_;
  std::chrono::steady_clock::time_point clock_;
  bool wants_to_close_ = false;

  std::string clipboard_;
  std::uint32_t copies_ = 0;
  std::vector<Copy> new_copies_;
};

}  // namespace kiln::remote
