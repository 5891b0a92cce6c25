#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include <kiln/wanted_features.hpp>

#include "renderer.hpp"
#include "vulkan_calls.hpp"

namespace sample {

inline constexpr uint32_t api_version = VK_API_VERSION_1_2;

/// Ray tracing if the device has it, and what Kiln wants.
class Features {
 public:
  void add_to(const Renderer& renderer, VkDeviceCreateInfo& info) {
    const auto offered =
        list<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, renderer.physical_device, nullptr);
    has_ray_tracing = std::ranges::any_of(offered, [](const VkExtensionProperties& one) {
      return std::string_view(one.extensionName) == VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME;
    });
    if (has_ray_tracing) {
      info.pNext = &rays_;
      info.enabledExtensionCount = std::size(extensions);
      info.ppEnabledExtensionNames = extensions;
    }
    wanted_.emplace(vkGetInstanceProcAddr, renderer.instance, renderer.physical_device, api_version);
    require(std::ranges::count(wanted_->features, "bufferDeviceAddress") != 0,
            "the device lacks bufferDeviceAddress");
    wanted_->add_to(info);
  }

  bool has_ray_tracing = false;

 private:
  static constexpr const char* extensions[] = {
      VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
      VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME};

  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures_{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
      .accelerationStructure = VK_TRUE};
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR rays_{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
      .pNext = &structures_,
      .rayTracingPipeline = VK_TRUE};
  std::optional<kiln::WantedFeatures> wanted_;
};

}  // namespace sample
