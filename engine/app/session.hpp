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

/// A device, and what the validation layer has said of it.
class CheckedDevice {
 public:
  /// `desc` fills in the device's name and validation.
  [[nodiscard]] static Result<std::unique_ptr<CheckedDevice>> open(const AppDesc& desc,
                                                                   DeviceDesc device = {});

  [[nodiscard]] const Device& device() const { return *device_; }

  /// Fails with the layer's messages since the last call, if there were any.
  [[nodiscard]] Result<void> check();
  /// Destroys the device, then checks.
  [[nodiscard]] Result<void> close();

 private:
  CheckedDevice() = default;

  std::mutex mutex_;
  Diagnostics messages_;
  std::unique_ptr<Device> device_;
};

class Session {
 public:
  /// `desc` fills in the device's name and validation. `adjust` has the last word on the runtime, and the
  /// scene watches its files if the runtime does.
  [[nodiscard]] static Result<std::unique_ptr<Session>> open(
      const AppDesc& desc, DeviceDesc device = {}, const std::function<void(RuntimeDesc&)>& adjust = {});

  /// The same on a device that outlives the session. `adjust_scene` is as SceneDesc::adjust.
  [[nodiscard]] static Result<std::unique_ptr<Session>> open_on(
      const Device& device, const AppDesc& desc, const std::function<void(RuntimeDesc&)>& adjust,
      std::function<void(scene::Description&)> adjust_scene = {});

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] Runtime& runtime() { return *runtime_; }
  [[nodiscard]] scene::Scene& scene() { return *scene_; }

  /// Destroys all three, and fails with the validation layer's messages if there were any. Every frame must
  /// have completed, and whatever else was made on the device must be gone.
  [[nodiscard]] Result<void> close();

 private:
  Session() = default;

  std::unique_ptr<CheckedDevice> own_device_;
  const Device* device_ = nullptr;
  std::optional<Runtime> runtime_;
  std::unique_ptr<scene::Scene> scene_;
};

}  // namespace kiln::app
