// The inspector of one of the program's devices. It is drawn here, and shown in `kiln attach`'s window.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "engine/layer/inspect/inspected_device.hpp"

namespace kiln::layer {

struct InspectorDesc {
  /// What `app::AttachWindow::channel` gave.
  std::string channel;
  /// These two tell it from others in the window: "vkcube", "llvmpipe".
  std::string program_name;
  std::string device_name;
  /// Asks for an `update` soon, since the user has done something. It is called on another thread, never
  /// after the inspector's destructor has returned, and must not wait for an `update`.
  std::function<void()> wake;
  /// The name under which the dividers are remembered, in the user's state folder. Empty remembers nothing.
  std::filesystem::path layout_name;
};

class Inspector {
 public:
  using Clock = std::chrono::steady_clock;

  /// Does not wait for the window. If there is none, the inspector does nothing.
  Inspector(InspectedDevice& device, InspectorDesc desc);
  /// Does not call the device, and does not wait for the window.
  ~Inspector();
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;

  /// Handles the user's input, and draws if anything has changed. It never waits for the window, and returns
  /// at once when there is nothing to do. Any thread may call it, one at a time, while the runtime's
  /// `begin_frame` and `wait` do not run. Call it after `wake`, and by the time that it last returned, even
  /// if the program is idle. That time is `Clock::time_point::max()` when it needs no call.
  Clock::time_point update();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace kiln::layer
