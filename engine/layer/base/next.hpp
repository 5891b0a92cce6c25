// What comes after the layer in the loader's chain: other layers, and then the driver.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include <vulkan/vk_layer.h>

#include "engine/gpu/vulkan.hpp"
#include "engine/layer/base/newer_vulkan.hpp"

// clang-format off
#define KILN_LAYER_DEVICE_FUNCTIONS(X) \
  X(AllocateCommandBuffers) X(BeginCommandBuffer) X(CreateCommandPool) X(CreateFence) \
  X(CreateRayTracingPipelinesKHR) X(CreateRayTracingPipelinesNV) \
  X(CreateRenderPass) X(CreateRenderPass2) X(CreateRenderPass2KHR) \
  X(CreateSwapchainKHR) X(DestroyCommandPool) X(DestroyFence) X(DestroyRenderPass) X(DestroySwapchainKHR) \
  X(DeviceWaitIdle) X(EndCommandBuffer) X(FreeCommandBuffers) X(GetDeviceQueue) X(GetDeviceQueue2) \
  X(GetFenceStatus) X(GetRayTracingShaderGroupHandlesKHR) X(GetSwapchainImagesKHR) X(QueuePresentKHR) \
  X(QueueSubmit) X(QueueSubmit2) X(QueueSubmit2KHR) X(ResetCommandBuffer) X(ResetCommandPool) X(WaitForFences)
// clang-format on

namespace kiln::layer {

class NextInstance {
 public:
  /// Call it within vkCreateInstance. Later, the loader answers with the top of the chain.
  NextInstance(VkInstance instance, PFN_vkGetInstanceProcAddr get_proc_addr, std::uint32_t api_version);
  ~NextInstance();
  NextInstance(const NextInstance&) = delete;
  NextInstance& operator=(const NextInstance&) = delete;

  /// From the instance, or one of its physical devices.
  [[nodiscard]] static NextInstance* of(const void* handle);
  /// A vkGetInstanceProcAddr for the runtime, whose calls must not come back through the layer.
  static PFN_vkVoidFunction VKAPI_CALL find(VkInstance instance, const char* name);

  /// Null unless it is one of those that the constructor asked for.
  template <class Function = PFN_vkVoidFunction>
  [[nodiscard]] Function function(std::string_view name) const {
    const auto found = functions_.find(name);
    return found == functions_.end() ? nullptr : reinterpret_cast<Function>(found->second);
  }

  const VkInstance handle;
  const PFN_vkGetInstanceProcAddr get_proc_addr;
  /// What the instance was really created for.
  const std::uint32_t api_version;

 private:
  const void* key_ = nullptr;
  std::map<std::string_view, PFN_vkVoidFunction> functions_;
};

/// It exists for each device, whether or not Kiln follows that.
class DeviceLink {
 public:
  DeviceLink(const NextInstance& instance, VkDevice device, PFN_vkGetDeviceProcAddr get_proc_addr);
  ~DeviceLink();
  DeviceLink(const DeviceLink&) = delete;
  DeviceLink& operator=(const DeviceLink&) = delete;

  /// From the device, or one of its queues or command buffers.
  [[nodiscard]] static DeviceLink* of(const void* handle);
  [[nodiscard]] PFN_vkVoidFunction function(const char* name) const;

  const NextInstance& instance;
  const VkDevice handle;

 private:
  const void* key_ = nullptr;
  PFN_vkGetDeviceProcAddr get_proc_addr_;
};

/// A device that Kiln follows. Functions that it lacks are null.
struct Next : gpu::Vulkan {
  [[nodiscard]] static Result<Next> load(const DeviceLink& link, VkPhysicalDevice physical_device,
                                         PFN_vkSetDeviceLoaderData set_loader_data);

  const DeviceLink* link = nullptr;
  /// Makes a command buffer of the layer's own fit for the rest of the chain.
  PFN_vkSetDeviceLoaderData set_loader_data = nullptr;
  std::vector<VkQueueFamilyProperties> families;

#define KILN_DECLARE(name) PFN_vk##name name = nullptr;
  KILN_LAYER_DEVICE_FUNCTIONS(KILN_DECLARE)
#undef KILN_DECLARE
  newer::CreateShaders CreateShadersEXT = nullptr;
  newer::DestroyShader DestroyShaderEXT = nullptr;
};

/// The first structure of that type in a pNext chain, or null.
template <class Structure>
[[nodiscard]] const Structure* find_in_chain(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Structure*>(link);
}

}  // namespace kiln::layer
