// A GLFW window, with a Dear ImGui context that takes its input.
#pragma once

#include <atomic>
#include <bitset>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <kiln/file_drop.hpp>

#include "engine/app/device.hpp"
#include "engine/app/input_recorder.hpp"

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

  /// From the first call on, it gets each event as well.
  [[nodiscard]] InputRecorder& recorder();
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
  void on_key(int key, int action, int modifiers);
  void on_drop(std::span<const char*> paths);
  void pass_taps_to_imgui();
  void follow_monitor_scale();

  GLFWwindow* window_;
  Input input_;
  /// GLFW's keys that went down since the last frame, with the modifiers then. Each counts as down for one
  /// frame, however brief the tap.
  std::vector<int> taps_;
  int tap_modifiers_ = 0;
  std::vector<int> passed_taps_;
  std::optional<InputRecorder> recorder_;
  /// The one that ImGui's sizes are set for. It is 0 before the first frame.
  float ui_scale_ = 0;
  bool damaged_ = false;
  std::atomic<bool> woken_ = false;
  std::atomic<bool> interrupted_ = false;
};

}  // namespace kiln::app
