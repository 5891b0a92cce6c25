#include "engine/app/session.hpp"

#include <algorithm>

namespace kiln::app {
namespace {

/// One mistake in a frame repeats in every frame.
constexpr std::size_t max_validation_messages = 20;

Target target_on(const Device& device, const Target& asked) {
  Target target = device.target();
  target.vulkan = std::min(target.vulkan, asked.vulkan);
  if (asked.spirv) target.spirv = std::min(*asked.spirv, target.highest_spirv());
  return target;
}

}  // namespace

Result<std::unique_ptr<CheckedDevice>> CheckedDevice::open(const AppDesc& desc, DeviceDesc device) {
  std::unique_ptr<CheckedDevice> checked(new CheckedDevice);
  device.name = desc.device;
  if (desc.validate) {
    device.on_validation_message = [&self = *checked](const Diagnostic& message) {
      const std::lock_guard lock(self.mutex_);
      if (self.messages_.size() < max_validation_messages) self.messages_.push_back(message);
    };
  }
  KILN_TRY(checked->device_, Device::create(std::move(device)));
  return checked;
}

Result<void> CheckedDevice::check() {
  const std::lock_guard lock(mutex_);
  if (messages_.empty()) return {};
  return tl::unexpected(std::exchange(messages_, {}));
}

Result<void> CheckedDevice::close() {
  device_.reset();
  return check();
}

Result<std::unique_ptr<Session>> Session::open(const Device& device, const AppDesc& desc,
                                               const std::function<void(RuntimeDesc&)>& adjust,
                                               scene::SceneDesc scene) {
  std::unique_ptr<Session> session(new Session(device));
  CompileOptions compile = desc.compile;
  compile.target = target_on(device, desc.compile.target);
  RuntimeDesc runtime = device.runtime_desc();
  runtime.target = compile.target;
  runtime.include_dirs = compile.include_dirs;
  runtime.defines = compile.defines;
  runtime.optimize = compile.optimize;
  runtime.read_file = compile.read_file;
  runtime.graph_nodes = compile.graph_nodes;
  // A scene binds its sets for each pass, and Mesa 22 reads numbers by address many times more slowly.
  runtime.use_spare_set = true;
  runtime.log = desc.log;
  if (adjust) adjust(runtime);
  session->runtime_.emplace(runtime);

  scene.input = desc.input;
  scene.staging = {desc.mesh, desc.environment};
  scene.compile = std::move(compile);
  scene.watch_files = runtime.watch_files;
  scene.for_probing = runtime.instant_numbers;
  scene.log = runtime.log;
  KILN_TRY(session->scene_, scene::Scene::open(device.vk(), *session->runtime_, std::move(scene)));
  return session;
}

}  // namespace kiln::app
