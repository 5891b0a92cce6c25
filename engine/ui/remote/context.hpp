// A Dear ImGui context with no back end. Its input comes from a window elsewhere, and its frames go there.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "engine/ui/remote/input_queue.hpp"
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

  [[nodiscard]] InputQueue& inputs() { return inputs_; }

  /// Runs one frame with the input that is next. It gives nothing, and does not call `draw`, if other code
  /// has come to use this copy of ImGui.
  [[nodiscard]] std::optional<Frame> run_frame(const std::function<void()>& draw);

  /// These two give what has happened since they were last called.
  [[nodiscard]] bool take_close_request() { return std::exchange(wants_to_close_, false); }
  [[nodiscard]] std::vector<Copy> take_copies() { return std::exchange(new_copies_, {}); }

 private:
  explicit Context(const Display& display);
  void connect_clipboard();
  void note(const Input& input);
  void advance_clock(std::chrono::steady_clock::time_point time);

  ImGuiContext* context_;
  Texture font_;
  ImVec2 size_;
  InputQueue inputs_{[this](const Input& input) { note(input); }};
  std::chrono::steady_clock::time_point input_time_;
  std::chrono::steady_clock::time_point clock_;
  bool wants_to_close_ = false;

  std::string clipboard_;
  std::uint32_t copies_ = 0;
  std::vector<Copy> new_copies_;
};

}  // namespace kiln::remote
