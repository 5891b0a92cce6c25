// From an AppDesc to a device, a runtime on it, and a scene in that.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include <kiln/app.hpp>

#include "engine/app/device.hpp"
#include "engine/scene/scene.hpp"

namespace kiln::app {

class Session {
 public:
  /// `desc` fills in the device's name and validation. `adjust` has the last word on the runtime, and the
  /// scene watches its files if the runtime does.
  [[nodiscard]] static Result<std::unique_ptr<Session>> open(
      const AppDesc& desc, DeviceDesc device = {}, const std::function<void(RuntimeDesc&)>& adjust = {});

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] Runtime& runtime() { return *runtime_; }
  [[nodiscard]] scene::Scene& scene() { return *scene_; }

  /// Destroys all three, and fails with the validation layer's messages if there were any. Every frame must
  /// have completed, and whatever else was made on the device must be gone.
  [[nodiscard]] Result<void> close();

 private:
  Session() = default;

  std::mutex mutex_;
  Diagnostics validation_messages_;
  std::unique_ptr<Device> device_;
  std::optional<Runtime> runtime_;
  std::unique_ptr<scene::Scene> scene_;
};

}  // namespace kiln::app
