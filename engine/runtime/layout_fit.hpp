// Whether shaders fit a pipeline layout, and a layout fits the device.
#pragma once

#include <span>

#include "engine/runtime/lazy_pipeline.hpp"

namespace kiln::runtime {

/// The layout that the shaders need, with no handles.
[[nodiscard]] Result<HostLayout> reflected_layout(std::span<const Shader> shaders,
                                                  const VkPhysicalDeviceLimits& limits,
                                                  std::uint32_t unsized_array_length);

/// What the shaders declare, as a stand-in for a layout that the host has not described.
[[nodiscard]] HostLayout declared_layout(std::span<const Shader> shaders);

/// Fails with a "layout-mismatch" for each resource that a shader uses and the layout does not give it.
[[nodiscard]] Result<void> check_fit(const PipelineInputs& inputs, const HostLayout& layout);

/// Fails with "device-limit" when the layout's descriptors, with `extra`, are more than the device allows.
[[nodiscard]] Result<void> check_descriptor_limits(const HostLayout& layout,
                                                   std::span<const VkDescriptorSetLayoutBinding> extra,
                                                   const VkPhysicalDeviceLimits& limits);

}  // namespace kiln::runtime
