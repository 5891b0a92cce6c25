#pragma once

#include <kiln/target.hpp>

#include "engine/gpu/vulkan.hpp"

namespace kiln::gpu {

/// The target of a device, under an instance that asked for `api_version`. With `enabled`, which the device
/// was created from, it allows only what that enables.
[[nodiscard]] Target device_target(const Vulkan& vk, std::uint32_t api_version,
                                   const VkDeviceCreateInfo* enabled);

}  // namespace kiln::gpu
