// A graphics pipeline in two halves that compile apart, by VK_EXT_graphics_pipeline_library.
#pragma once

#include <span>

#include "engine/gpu/vulkan.hpp"

namespace kiln::gpu {

enum class Half : std::uint8_t {
  /// Vertex input, and the stages up to rasterization.
  vertex,
  /// The fragment shader and the attachments.
  fragment,
};

/// Only for a device that has the extension.
[[nodiscard]] bool links_libraries_fast(const Vulkan& vk);

/// Whether it has both halves, and no flag or extension that libraries would have to treat specially.
[[nodiscard]] bool has_two_halves(const VkGraphicsPipelineCreateInfo& info);

/// `info` describes a whole pipeline that has two halves, with its stages in order.
[[nodiscard]] Result<Owned<VkPipeline>> create_library(const Vulkan& vk, VkGraphicsPipelineCreateInfo info,
                                                       Half half, VkPipelineCache cache = VK_NULL_HANDLE);

/// It does not optimize across them. The caller owns the pipeline, which the libraries must outlive.
[[nodiscard]] Result<VkPipeline> link_libraries(const Vulkan& vk, std::span<const VkPipeline> libraries,
                                                VkPipelineLayout layout);

}  // namespace kiln::gpu
