#include "engine/runtime/environment.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/gpu/device_target.hpp"
#include "engine/gpu/pipeline_libraries.hpp"
#include "engine/runtime/layout_fit.hpp"
#include "engine/runtime/pipeline_cache.hpp"
#include "engine/runtime/toolchain.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::runtime {
namespace {

/// Turns off what a pack, or a runtime without a compiler, has no use for.
void suit_to_sources(RuntimeDesc& desc) {
  if (!toolchain::is_present()) desc.loop_budget = 0;
  if (toolchain::is_present() && !desc.pack) return;
  desc.watch_files = false;
  desc.instant_numbers = false;
}

Target target_for(const RuntimeDesc& desc, const Result<gpu::Vulkan>& vk) {
  if (desc.target) return *desc.target;
  if (!vk) return {.vulkan = {1, static_cast<std::uint8_t>(VK_API_VERSION_MINOR(desc.api_version))}};
  std::vector<std::string> listed = desc.enabled_features;
  listed.insert(listed.end(), desc.enabled_extensions.begin(), desc.enabled_extensions.end());
  return gpu::device_target(*vk, desc.api_version, desc.enabled, std::move(listed));
}

bool has_device_addresses(const gpu::Vulkan& vk, const Target& target) {
  // The older extension has a feature of the same name, which works in another way.
  return device_has(target, "bufferDeviceAddress") &&
         !device_has(target, VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME) &&
         (vk.api_version >= VK_API_VERSION_1_2 ||
          (vk.api_version >= VK_API_VERSION_1_1 &&
           device_has(target, VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME)));
}

Result<std::unique_ptr<DeviceObjects>> open_device(const gpu::Vulkan& vk, const RuntimeDesc& desc,
                                                   const Target& target, Diagnostics& notes) {
  auto device = std::make_unique<DeviceObjects>();
  device->vk = vk;
  if (vk.api_version >= VK_API_VERSION_1_1 && device_has(target, VK_EXT_MESH_SHADER_EXTENSION_NAME))
    device->vk.load_mesh_limits();
  // Validation layers of 2023 crash as they hold a library to the portability subset.
  device->links_libraries = device_has(target, "graphicsPipelineLibrary") &&
                            !device_has(target, "VK_KHR_portability_subset") && gpu::links_libraries_fast(vk);
  if (desc.instant_numbers || desc.loop_budget != 0) {
    KILN_TRY(device->instruments, InstrumentMemory::create(device->vk, has_device_addresses(vk, target)));
  }
  device->layouts.emplace(device->vk,
                          device->instruments ? device->instruments->set_layout() : VK_NULL_HANDLE);
  if (!desc.pipeline_cache.empty()) {
    KILN_TRY(device->cache, load_pipeline_cache(device->vk, desc.pipeline_cache, notes));
  }
  return device;
}

/// Empty if there is one.
std::string why_no_spare_set(const std::optional<HostLayout>& layout, const VkPhysicalDeviceLimits& limits) {
  if (!layout || !layout->spare_set) return "the host names no spare set";
  if (layout->handle != VK_NULL_HANDLE) return "the host's own pipeline layout has no spare set";
  if (*layout->spare_set < layout->sets.size())
    return fmt::format("the host's spare set {} is in use", *layout->spare_set);
  if (*layout->spare_set >= limits.maxBoundDescriptorSets)
    return fmt::format("the device has only {} descriptor sets", limits.maxBoundDescriptorSets);
  const Result<void> within_limits = check_descriptor_limits(*layout, InstrumentMemory::bindings(), limits);
  return within_limits ? "" : "with the spare set, " + within_limits.error().front().message;
}

}  // namespace

Environment::Environment(const RuntimeDesc& runtime) : desc(runtime) {
  suit_to_sources(desc);
  const std::uint32_t api_version =
      std::max(desc.api_version, desc.target ? VK_MAKE_API_VERSION(0, 1, desc.target->vulkan.minor, 0) : 0);
  const Result<gpu::Vulkan> vk = gpu::Vulkan::load(desc.get_instance_proc_addr, desc.instance,
                                                   desc.physical_device, desc.device, api_version);
  target = target_for(desc, vk);
  desc.enabled = nullptr;

  Diagnostics notes;
  device = vk.and_then([&](const gpu::Vulkan& loaded) { return open_device(loaded, desc, target, notes); });
  log(notes);
  if (!device && desc.device != VK_NULL_HANDLE) log(device.error());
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

MemoryAccess Environment::memory_access(const std::optional<HostLayout>& layout) const {
  if (!device) return {.refusal = "there is no device"};
  if (!(*device)->instruments) return {.refusal = "the host turned instant numbers off"};
  const bool has_addresses = (*device)->instruments->has_addresses();
  if (has_addresses && !desc.use_spare_set) return {};
  const std::string why = why_no_spare_set(layout, (*device)->vk.properties.limits);
  if (why.empty()) return {.spare_set = layout->spare_set};
  if (has_addresses) return {};
  return {.refusal =
              "RuntimeDesc does not list bufferDeviceAddress as enabled (see WantedFeatures), and " + why};
}

}  // namespace kiln::runtime
