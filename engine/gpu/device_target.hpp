#pragma once

#include <kiln/reflection.hpp>
#include <kiln/target.hpp>

#include "engine/gpu/vulkan.hpp"

namespace kiln::gpu {

/// The target of a device. If `enabled`, which the device was created from, or `listed` says what is enabled,
/// it allows only that.
[[nodiscard]] Target device_target(const Vulkan& vk, std::uint32_t api_version,
                                   const VkDeviceCreateInfo* enabled, std::vector<std::string> listed = {});

/// Whether instrumented code may write to a buffer. Storing without the feature is undefined, so a target
/// that names no device allows it only in the stages that need none.
[[nodiscard]] bool may_store(const Target& target, Stage stage);

[[nodiscard]] bool enables_extension(const VkDeviceCreateInfo& info, std::string_view name);

}  // namespace kiln::gpu
