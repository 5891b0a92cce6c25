#include "engine/app/shader_extensions.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace kiln::app {
namespace {

struct ShaderExtension {
  const char* name;
  /// The type of its features' struct, or 0 if it has none.
  std::int32_t features;
  bool is_in_headers = false;
};

constexpr ShaderExtension shader_extensions[] = {
#include "engine/app/generated/shader_extensions.inc"
    // The table leaves out those that add stages.
    {VK_EXT_MESH_SHADER_EXTENSION_NAME, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, true},
};

constexpr ShaderExtension ray_query_extensions[] = {
    {VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME, 0},
    {VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR},
    {VK_KHR_RAY_QUERY_EXTENSION_NAME, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR}};

}  // namespace

ShaderExtensions::ShaderExtensions(std::span<const VkExtensionProperties> offered, bool is_validated,
                                   bool with_ray_queries) {
  const auto is_offered = [&](const ShaderExtension& extension) {
    return std::ranges::any_of(offered, [&](const VkExtensionProperties& one) {
      return one.extensionName == std::string_view(extension.name);
    });
  };
  const auto add = [&](const ShaderExtension& extension) {
    names_.push_back(extension.name);
    // An extension shares its struct with the one that it was promoted to.
    if (extension.features != 0 &&
        std::ranges::count(structs_, extension.features, &FeatureStruct::type) == 0)
      structs_.push_back({extension.features});
  };
  for (const ShaderExtension& extension : shader_extensions) {
    if ((!is_validated || extension.is_in_headers) && is_offered(extension)) add(extension);
  }
  if (with_ray_queries && std::ranges::all_of(ray_query_extensions, is_offered))
    std::ranges::for_each(ray_query_extensions, add);
}

void ShaderExtensions::add_to(std::vector<const char*>& extensions, VkPhysicalDeviceFeatures2& features) {
  extensions.insert(extensions.end(), names_.begin(), names_.end());
  for (FeatureStruct& one : structs_) one.next = std::exchange(features.pNext, &one);
}

}  // namespace kiln::app
