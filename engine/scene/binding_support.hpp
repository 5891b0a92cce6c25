// Whether a shader's binding can be served. Each `why_` function returns the cause if not, and else nothing.
#pragma once

#include "engine/scene/plan.hpp"

namespace kiln::scene {

[[nodiscard]] VkImageViewType view_type(const ImageType& image);

/// By any scene.
[[nodiscard]] std::string why_unsupported(const Binding& binding, const VkPhysicalDeviceLimits& limits);
/// By this image.
[[nodiscard]] std::string why_unsuited(const Binding& binding, const ImageSpec& image);
/// On this device, by an image of that format.
[[nodiscard]] std::string why_device_cannot(const gpu::Vulkan& vk, const Binding& binding,
                                            std::string_view format_name);

}  // namespace kiln::scene
