// Short forms for creating the Vulkan objects that pipelines are made of and bound with.
#pragma once

#include <span>

#include "engine/gpu/vulkan.hpp"

namespace kiln::gpu {

using Bindings = std::span<const VkDescriptorSetLayoutBinding>;

[[nodiscard]] Result<Owned<VkShaderModule>> create_shader_module(const Vulkan& vk,
                                                                 std::span<const std::uint32_t> words);
[[nodiscard]] Result<Owned<VkDescriptorSetLayout>> create_set_layout(const Vulkan& vk, Bindings bindings);
[[nodiscard]] Result<Owned<VkPipelineLayout>> create_pipeline_layout(
    const Vulkan& vk, std::span<const VkDescriptorSetLayout> sets,
    std::span<const VkPushConstantRange> push_constants);

/// The caller owns the pipeline.
[[nodiscard]] Result<VkPipeline> create_pipeline(const Vulkan& vk, const VkGraphicsPipelineCreateInfo& info,
                                                 VkPipelineCache cache = VK_NULL_HANDLE);
[[nodiscard]] Result<VkPipeline> create_pipeline(const Vulkan& vk, const VkComputePipelineCreateInfo& info,
                                                 VkPipelineCache cache = VK_NULL_HANDLE);

/// For Kiln's own shaders, whose entry point is `main`.
[[nodiscard]] Result<Owned<VkPipeline>> create_compute_pipeline(const Vulkan& vk,
                                                                std::span<const std::uint32_t> words,
                                                                VkPipelineLayout layout);

/// A set in a pool of its own, which it lasts as long as. `bindings` are the layout's.
[[nodiscard]] Result<VkDescriptorSet> allocate_set(const Vulkan& vk, VkDescriptorSetLayout layout,
                                                   Bindings bindings, Owned<VkDescriptorPool>& pool);

void write_buffer(const Vulkan& vk, VkDescriptorSet set, const VkDescriptorSetLayoutBinding& slot,
                  const VkDescriptorBufferInfo& buffer);
void write_image(const Vulkan& vk, VkDescriptorSet set, const VkDescriptorSetLayoutBinding& slot,
                 const VkDescriptorImageInfo& image);

}  // namespace kiln::gpu
