// A GLFW window, with a Dear ImGui context that takes its input.
#pragma once

#include <atomic>
#include <bitset>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <kiln/file_drop.hpp>

#include "engine/app/device.hpp"
#include "engine/app/input_recorder.hpp"
#include "engine/ui/remote/input_queue.hpp"

struct GLFWwindow;

namespace kiln::app {

enum class Shortcut : std::uint8_t { inspector, code, graphs, pause, step, restart, save, screenshot };

/// One at a time, on the main thread.
class Window {
 public:
  /// What the user did since the last look, apart from what ImGui took. The pointer is ImGui's to report.
  struct Input {
    /// By JavaScript's key codes, as Shadertoy's keyboard has them.
    std::bitset<256> keys;
    std::vector<Shortcut> shortcuts;
    /// For InspectorHost.
    std::function<std::optional<Keystroke>()> next_keystroke;
    FileDrop drop;
    bool wants_to_close = false;
  };

  /// Fails with "no-display", or with "no-device" when Vulkan cannot draw to windows.
  [[nodiscard]] static Result<std::unique_ptr<Window>> open(const std::string& title, VkExtent2D size);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// The part of a device's description that lets it draw here.
  [[nodiscard]] DeviceDesc device_desc() const;

  /// Handles events until `deadline` or `wake`, and for as long as the window is minimized.
  void handle_events(std::chrono::steady_clock::time_point deadline);
  /// For a window that draws on demand. It returns after any event, at `deadline` or on `wake`.
  void await_events(std::chrono::steady_clock::time_point deadline);
  /// Any thread may call it.
  void wake();
  /// Likewise. From then on `handle_events` does not wait, even while the window is minimized.
  void interrupt();
  [[nodiscard]] bool is_interrupted() const { return interrupted_; }

  /// From now on it keeps all input for `take_kept_input`, and its own ImGui gets only the pointer's.
  void keep_input() { kept_.emplace(); }
  [[nodiscard]] std::vector<remote::Input> take_kept_input() { return std::exchange(*kept_, {}); }
  /// Whether the system has lost the window's pixels since the last call.
  [[nodiscard]] bool take_damage() { return std::exchange(damaged_, false); }

  void set_title(const std::string& title);

  [[nodiscard]] bool is_hidden() const;
  /// In pixels.
  [[nodiscard]] VkExtent2D size() const;

  /// The display's pixels to one of a 96 dpi screen's, and to one of the window's own units.
  [[nodiscard]] float content_scale() const;
  [[nodiscard]] float framebuffer_scale() const;

  /// Also starts ImGui's frame.
  [[nodiscard]] Input begin_frame();

 private:
  explicit Window(GLFWwindow* window);
  void listen();
  void note_close_request();
  void on_key(int key, int scancode, int action, int modifiers);
  void on_drop(std::span<const char*> paths);
  void record(remote::Input input);
  void follow_monitor_scale();

  GLFWwindow* window_;
  Input input_;
  std::bitset<256> held_keys_;
  remote::InputQueue queue_;
  std::optional<std::vector<remote::Input>> kept_;
  InputRecorder recorder_;
  /// The one that ImGui's sizes are set for. It is 0 before the first frame.
  float ui_scale_ = 0;
  bool damaged_ = false;
  std::atomic<bool> woken_ = false;
  std::atomic<bool> interrupted_ = false;
};

}  // namespace kiln::app
