#pragma once

#include "engine/gpu/vulkan.hpp"
#include "engine/scene/description.hpp"
#include "shadergen/project/formats.hpp"

namespace kiln::scene {

/// `name` must be one of `formats`.
[[nodiscard]] inline const Format& format_named(std::string_view name) { return *find_named(formats, name); }

/// `format` must be an element of `formats`.
[[nodiscard]] inline VkFormat to_vulkan(const Format& format) {
#define KILN_FORMAT(name, vulkan, bytes) VK_FORMAT_##vulkan,
  static constexpr std::array vulkan_formats{KILN_IMAGE_FORMATS(KILN_FORMAT)};
#undef KILN_FORMAT
  return vulkan_formats[&format - formats.data()];
}

[[nodiscard]] inline VkImageViewType view_type(ImageKind kind) {
  constexpr std::array views{VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_3D,
                             VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY};
  return views[static_cast<std::size_t>(kind)];
}

[[nodiscard]] inline VkCullModeFlags to_vulkan(Cull cull) {
  constexpr std::array modes{VK_CULL_MODE_NONE, VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT};
  return modes[static_cast<std::size_t>(cull)];
}

[[nodiscard]] inline bool supports(const gpu::Vulkan& vk, const Format& format,
                                   VkFormatFeatureFlags2 features) {
  VkFormatProperties3 offered{.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
  VkFormatProperties2 chain{.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &offered};
  vk.GetPhysicalDeviceFormatProperties2(vk.physical_device, to_vulkan(format), &chain);
  return (offered.optimalTilingFeatures & features) == features;
}

}  // namespace kiln::scene
