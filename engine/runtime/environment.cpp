#include "engine/runtime/environment.hpp"

#include "engine/gpu/device_target.hpp"
#include "engine/runtime/load_source.hpp"
#include "engine/runtime/pipeline_cache.hpp"

namespace kiln::runtime {
namespace {

Result<std::unique_ptr<DeviceObjects>> open_device(const RuntimeDesc& desc, Diagnostics& notes) {
  if (desc.api_version < VK_API_VERSION_1_1)
    return fail("no-device", "Kiln needs an instance that asked for Vulkan 1.1 or later");
  auto device = std::make_unique<DeviceObjects>();
  KILN_TRY(device->vk,
           gpu::Vulkan::load(desc.get_instance_proc_addr, desc.instance, desc.physical_device, desc.device));
  if (desc.instant_numbers || desc.loop_budget != 0) {
    KILN_TRY(device->instruments, InstrumentSet::create(device->vk));
  }
  device->layouts.emplace(device->vk, device->instruments ? device->instruments->layout() : VK_NULL_HANDLE);
  if (!desc.pipeline_cache.empty()) {
    KILN_TRY(device->cache, load_pipeline_cache(device->vk, desc.pipeline_cache, notes));
  }
  return device;
}

}  // namespace

Environment::Environment(const RuntimeDesc& runtime) : desc(runtime) {
  suit_to_sources(desc);
  Diagnostics notes;
  device = open_device(desc, notes);
  log(notes);
  if (!device && desc.device != VK_NULL_HANDLE) log(device.error());

  if (desc.target) {
    target = *desc.target;
  } else if (device) {
    target = gpu::device_target((*device)->vk, desc.api_version, desc.enabled);
  } else {
    target.vulkan = {1, static_cast<std::uint8_t>(VK_API_VERSION_MINOR(desc.api_version))};
  }
  desc.enabled = nullptr;
}

Environment::~Environment() {
  if (!device || desc.pipeline_cache.empty()) return;
  const Result<void> saved = save_pipeline_cache((*device)->vk, *(*device)->cache, desc.pipeline_cache);
  if (!saved) log(saved.error());
}

void Environment::log(const Diagnostics& diagnostics) const {
  if (!desc.log) return;
  for (const Diagnostic& diagnostic : diagnostics) desc.log(diagnostic);
}

}  // namespace kiln::runtime
