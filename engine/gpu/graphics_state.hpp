#pragma once

#include <span>
#include <vector>

#include "engine/gpu/vulkan.hpp"

namespace kiln::gpu {

/// The fixed-function state of a graphics pipeline, as GraphicsDesc describes its defaults. Change the
/// members, then ask for the create info, which points at them.
struct GraphicsState {
  GraphicsState(std::span<const VkFormat> colour_formats, VkFormat depth_format);
  GraphicsState(const GraphicsState&) = delete;
  GraphicsState& operator=(const GraphicsState&) = delete;

  /// For dynamic rendering unless there is a render pass.
  [[nodiscard]] VkGraphicsPipelineCreateInfo create_info(
      std::span<const VkPipelineShaderStageCreateInfo> stages, VkPipelineLayout layout,
      VkRenderPass render_pass = VK_NULL_HANDLE) const;

  std::vector<VkPipelineColorBlendAttachmentState> attachments;
  VkPipelineVertexInputStateCreateInfo vertex_input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthCompareOp = VK_COMPARE_OP_LESS};
  VkPipelineColorBlendStateCreateInfo blend{.sType =
                                                VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO};
  VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO};
};

}  // namespace kiln::gpu
