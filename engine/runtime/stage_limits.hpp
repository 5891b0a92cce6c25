// Whether one stage, as specialized, is within the device's limits. Past them a driver may do anything.
#pragma once

#include <string_view>

#include <kiln/runtime.hpp>

#include "engine/gpu/vulkan.hpp"

namespace kiln::runtime {

/// Fails with "device-limit" when the shader needs more of something than is allowed.
[[nodiscard]] Result<void> check_limit(std::string_view what, std::uint64_t needed, std::uint32_t most);

/// Fails with "device-limit". Where drivers count differently, it takes the least that any could need.
[[nodiscard]] Result<void> check_stage_limits(const gpu::Vulkan& vk, const Shader& shader,
                                              std::span<const SpecValue> values);

}  // namespace kiln::runtime
