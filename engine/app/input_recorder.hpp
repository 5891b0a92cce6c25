// Turns GLFW's events into the input of an inspector in another process.
#pragma once

#include <utility>
#include <vector>

#include "engine/ui/remote/input.hpp"

struct GLFWwindow;

namespace kiln::app {

class InputRecorder {
 public:
  explicit InputRecorder(GLFWwindow* window);

  /// All since the last call, in order.
  [[nodiscard]] std::vector<remote::Input> take() { return std::exchange(inputs_, {}); }

  /// These take what GLFW's callbacks are given.
  void on_key(int key, int scancode, int action, int modifiers);
  void on_character(unsigned character);
  void on_move(double x, double y);
  void on_leave();
  void on_button(int button, int action, int modifiers);
  void on_scroll(double x, double y);
  void on_close() { add(remote::Input::Kind::close); }

 private:
  remote::Input& add(remote::Input::Kind kind);
  void add_move(double x, double y);

  GLFWwindow* window_;
  double x_ = 0;
  double y_ = 0;
  remote::Modifiers modifiers_;
  std::vector<remote::Input> inputs_;
};

}  // namespace kiln::app
