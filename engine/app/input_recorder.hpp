// Turns GLFW's events into input that can wait in a queue, or go to an inspector in another process.
#pragma once

#include <functional>
#include <optional>

#include "engine/ui/remote/input.hpp"

struct GLFWwindow;

namespace kiln::app {

/// A letter or the slash: by the keyboard's layout, or where that gives neither by the key's place.
[[nodiscard]] std::optional<remote::Key> shortcut_key(int key, int scancode);

class InputRecorder {
 public:
  InputRecorder(GLFWwindow* window, std::function<void(remote::Input)> record);

  /// These take what GLFW's callbacks are given.
  void on_key(int key, int scancode, int action, int modifiers);
  void on_character(unsigned character);
  void on_move(double x, double y);
  void on_leave();
  /// A window that moves under a resting pointer may not be told where that now is.
  void on_window_move();
  void on_button(int button, int action, int modifiers);
  void on_scroll(double x, double y);
  void on_close() { add({.kind = remote::Input::Kind::close}); }

 private:
  void add(remote::Input input);
  void add_move(double x, double y);

  GLFWwindow* window_;
  std::function<void(remote::Input)> record_;
  double x_ = 0;
  double y_ = 0;
  remote::Modifiers modifiers_;
};

}  // namespace kiln::app
