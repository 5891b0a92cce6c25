#include "engine/gpu/graphics_state.hpp"

#include <array>

namespace kiln::gpu {
namespace {

constexpr std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo dynamic{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = dynamic_states.size(),
    .pDynamicStates = dynamic_states.data()};

bool has_stencil(VkFormat format) {
  return format == VK_FORMAT_D16_UNORM_S8_UINT || format == VK_FORMAT_D24_UNORM_S8_UINT ||
         format == VK_FORMAT_D32_SFLOAT_S8_UINT;
}

}  // namespace

GraphicsState::GraphicsState(std::span<const VkFormat> colour_formats, VkFormat depth_format)
    : attachments(colour_formats.size(),
                  {.colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                     VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT}) {
  depth.depthTestEnable = depth.depthWriteEnable = depth_format != VK_FORMAT_UNDEFINED ? VK_TRUE : VK_FALSE;
  blend.attachmentCount = rendering.colorAttachmentCount = count(colour_formats);
  blend.pAttachments = attachments.data();
  rendering.pColorAttachmentFormats = colour_formats.data();
  rendering.depthAttachmentFormat = depth_format;
  if (has_stencil(depth_format)) rendering.stencilAttachmentFormat = depth_format;
}

VkGraphicsPipelineCreateInfo GraphicsState::create_info(
    std::span<const VkPipelineShaderStageCreateInfo> stages, VkPipelineLayout layout,
    VkRenderPass render_pass) const {
  return {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
          .pNext = render_pass == VK_NULL_HANDLE ? &rendering : nullptr,
          .stageCount = count(stages),
          .pStages = stages.data(),
          .pVertexInputState = &vertex_input,
          .pInputAssemblyState = &assembly,
          .pViewportState = &viewport,
          .pRasterizationState = &rasterization,
          .pMultisampleState = &multisample,
          .pDepthStencilState = &depth,
          .pColorBlendState = &blend,
          .pDynamicState = &dynamic,
          .layout = layout,
          .renderPass = render_pass};
}

}  // namespace kiln::gpu
