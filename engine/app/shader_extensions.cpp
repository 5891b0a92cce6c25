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
};

}  // namespace

ShaderExtensions::ShaderExtensions(std::span<const VkExtensionProperties> offered, bool is_validated) {
  for (const ShaderExtension& extension : shader_extensions) {
    const auto has_its_name = [&](const VkExtensionProperties& one) {
      return one.extensionName == std::string_view(extension.name);
    };
    if ((is_validated && !extension.is_in_headers) || std::ranges::none_of(offered, has_its_name)) continue;
    names_.push_back(extension.name);
    // An extension shares its struct with the one that it was promoted to.
    if (extension.features != 0 &&
        std::ranges::count(structs_, extension.features, &FeatureStruct::type) == 0)
      structs_.push_back({extension.features});
  }
}

void ShaderExtensions::add_to(std::vector<const char*>& extensions, VkPhysicalDeviceFeatures2& features) {
  extensions.insert(extensions.end(), names_.begin(), names_.end());
  for (FeatureStruct& one : structs_) one.next = std::exchange(features.pNext, &one);
}

}  // namespace kiln::app
