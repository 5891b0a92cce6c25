// What to enable in a device for all of Kiln to work. Hot reload itself needs none of it.
//
//   kiln::WantedFeatures wanted(vkGetInstanceProcAddr, instance, physical_device, VK_API_VERSION_1_3);
//   wanted.add_to(device_create_info);
//   vkCreateDevice(physical_device, &device_create_info, nullptr, &device);
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace kiln {

class WantedFeatures {
 public:
  /// Keeps those that the device offers. `api_version` is what the instance asked for.
  WantedFeatures(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                 VkPhysicalDevice physical_device, std::uint32_t api_version);
  WantedFeatures(const WantedFeatures&) = delete;
  WantedFeatures& operator=(const WantedFeatures&) = delete;

  /// Enables them beside the host's own. It sets members of the feature structs that are chained to `info`,
  /// which must not be const, and otherwise points `info` into this object.
  void add_to(VkDeviceCreateInfo& info);

  /// By name, for hosts that create their device in another way, and for RuntimeDesc's lists.
  std::vector<std::string> features;
  std::vector<std::string> extensions;

 private:
  void add_core_features(VkDeviceCreateInfo& info);
  void add_device_addresses(VkDeviceCreateInfo& info);
  void add_pipeline_libraries(VkDeviceCreateInfo& info);
  void add_statistics(VkDeviceCreateInfo& info);
  void add_extensions(VkDeviceCreateInfo& info, std::initializer_list<const char*> names);

  VkPhysicalDeviceFeatures core_{};
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses_{};
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries_{};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics_{};
  std::vector<const char*> extension_names_;
};

}  // namespace kiln
