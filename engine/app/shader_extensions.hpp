#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace kiln::app {

/// The extensions on offer that add to what a scene's shaders may do, with the structs of their features.
class ShaderExtensions {
 public:
  /// A validation layer drops the structs that it does not know, and complains of them. So beneath one, only
  /// what this build's Vulkan headers have is taken.
  ShaderExtensions(std::span<const VkExtensionProperties> offered, bool is_validated, bool with_ray_queries);

  /// Adds their names, and chains their structs for vkGetPhysicalDeviceFeatures2 to fill. This object must
  /// outlive the chain.
  void add_to(std::vector<const char*>& extensions, VkPhysicalDeviceFeatures2& features);

 private:
  /// With room for any of them.
  struct FeatureStruct {
    std::int32_t type = 0;
    void* next = nullptr;
    std::array<VkBool32, 32> features{};
  };

  std::vector<const char*> names_;
  std::vector<FeatureStruct> structs_;
};

}  // namespace kiln::app
