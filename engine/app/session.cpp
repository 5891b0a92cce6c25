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

Result<std::unique_ptr<Session>> Session::open(const AppDesc& desc, DeviceDesc device,
                                               const std::function<void(RuntimeDesc&)>& adjust) {
  // First, so that a mistyped name is not hidden by a missing device.
  KILN_TRY(std::filesystem::path input, scene::find_input(desc.input));

  std::unique_ptr<Session> session(new Session);
  device.name = desc.device;
  if (desc.validate) {
    device.on_validation_message = [&self = *session](const Diagnostic& message) {
      const std::lock_guard lock(self.mutex_);
      if (self.validation_messages_.size() < max_validation_messages)
        self.validation_messages_.push_back(message);
    };
  }
  KILN_TRY(session->device_, Device::create(std::move(device)));

  CompileOptions compile = desc.compile;
  compile.target = target_on(*session->device_, desc.compile.target);
  RuntimeDesc runtime = session->device_->runtime_desc();
  runtime.target = compile.target;
  runtime.include_dirs = compile.include_dirs;
  runtime.defines = compile.defines;
  runtime.optimize = compile.optimize;
  runtime.read_file = compile.read_file;
  runtime.log = desc.log;
  if (adjust) adjust(runtime);
  session->runtime_.emplace(runtime);

  KILN_TRY(session->scene_, scene::Scene::open(session->device_->vk(), *session->runtime_,
                                               {.input = std::move(input),
                                                .compile = std::move(compile),
                                                .watch_files = runtime.watch_files,
                                                .log = runtime.log}));
  return session;
}

Result<void> Session::close() {
  scene_.reset();
  runtime_.reset();
  device_.reset();
  if (validation_messages_.empty()) return {};
  return tl::unexpected(std::move(validation_messages_));
}

}  // namespace kiln::app
