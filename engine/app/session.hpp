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

/// A runtime and a scene in it. Destroy it before the device, once its frames have completed.
class Session {
 public:
  /// `adjust` may change how the runtime is made, and the scene watches its files if the runtime does.
  /// The rest of `scene` is filled in around its `adjust` and `project`.
  [[nodiscard]] static Result<std::unique_ptr<Session>> open(const Device& device, const AppDesc& desc,
                                                             const std::function<void(RuntimeDesc&)>& adjust,
                                                             scene::SceneDesc scene = {});

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] Runtime& runtime() { return *runtime_; }
  [[nodiscard]] scene::Scene& scene() { return *scene_; }

 private:
  explicit Session(const Device& device) : device_(device) {}

  const Device& device_;
  std::optional<Runtime> runtime_;
  std::unique_ptr<scene::Scene> scene_;
};

}  // namespace kiln::app
