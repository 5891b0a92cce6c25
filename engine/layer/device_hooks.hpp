// The device functions that the layer takes the place of, other than commands.
#pragma once

#include <string_view>

#include <vulkan/vulkan_core.h>

namespace kiln::layer {

/// Null if there is none. They are for attached devices, but for vkSetDebugUtilsObjectNameEXT, which takes
/// any.
[[nodiscard]] PFN_vkVoidFunction find_device_hook(std::string_view name);

}  // namespace kiln::layer
