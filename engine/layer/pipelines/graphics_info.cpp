#include "engine/layer/pipelines/graphics_info.hpp"

#include <algorithm>

namespace kiln::layer {
namespace {

constexpr VkFlags vertex_input_part = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
constexpr VkFlags geometry_part = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
constexpr VkFlags fragment_part = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
constexpr VkFlags output_part = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;

/// With each state that the tables name, if and only if its array is ignored.
std::vector<VkDynamicState> ignoring_states(const VkPipelineDynamicStateCreateInfo* dynamic) {
  if (dynamic == nullptr) return {};
  std::vector states(dynamic->pDynamicStates, dynamic->pDynamicStates + dynamic->dynamicStateCount);
  const auto has = [&](VkDynamicState state) { return std::ranges::count(states, state) != 0; };
  if (has(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT)) states.push_back(VK_DYNAMIC_STATE_VIEWPORT);
  if (has(VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT)) states.push_back(VK_DYNAMIC_STATE_SCISSOR);
  if (!has(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) || !has(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT))
    std::erase(states, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT);
  return states;
}

RenderPass::Subpass attachments_of(const VkGraphicsPipelineCreateInfo& info, const RenderPass* render_pass,
                                   VkFlags parts) {
  if (render_pass != nullptr)
    return info.subpass < render_pass->subpasses.size() ? render_pass->subpasses[info.subpass]
                                                        : RenderPass::Subpass{};
  // A fragment library cannot know yet, so it must have the state.
  if ((parts & output_part) == 0) return {.has_depth = true};
  const auto* rendering = find_in_chain<VkPipelineRenderingCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  if (rendering == nullptr) return {};
  return {.has_colour = rendering->colorAttachmentCount != 0,
          .has_depth = rendering->depthAttachmentFormat != VK_FORMAT_UNDEFINED ||
                       rendering->stencilAttachmentFormat != VK_FORMAT_UNDEFINED};
}

template <class Pointee>
void keep_if(bool is_read, const Pointee*& pointer) {
  if (!is_read) pointer = nullptr;
}

}  // namespace

VkGraphicsPipelineLibraryFlagsEXT parts_of(const VkGraphicsPipelineCreateInfo& info) {
  if (const auto* library = find_in_chain<VkGraphicsPipelineLibraryCreateInfoEXT>(
          info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT))
    return library->flags;
  const auto* linked = find_in_chain<VkPipelineLibraryCreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  const bool only_links = (flags_of(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0 ||
                          (linked != nullptr && linked->libraryCount != 0);
  return only_links ? 0 : vertex_input_part | geometry_part | fragment_part | output_part;
}

PrunedGraphicsInfo prune(const VkGraphicsPipelineCreateInfo& whole, const Recipe& recipe) {
  PrunedGraphicsInfo pruned{whole, ignoring_states(whole.pDynamicState)};
  VkGraphicsPipelineCreateInfo& info = pruned.info;
  const VkFlags parts = parts_of(info);
  const auto has = [&](VkFlags part) { return (parts & part) != 0; };
  const auto is_dynamic = [&](VkDynamicState state) {
    return std::ranges::count(pruned.dynamic_state, state) != 0;
  };

  if (!has(geometry_part | fragment_part)) info.stageCount = 0;
  VkShaderStageFlags stages = 0;
  for (std::uint32_t at = 0; at < info.stageCount; ++at) stages |= info.pStages[at].stage;
  const bool takes_vertices = has(vertex_input_part) && (stages & VK_SHADER_STAGE_MESH_BIT_EXT) == 0;
  keep_if(takes_vertices && !is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT), info.pVertexInputState);
  keep_if(takes_vertices, info.pInputAssemblyState);
  keep_if((stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) != 0, info.pTessellationState);
  keep_if(has(geometry_part), info.pRasterizationState);

  pruned.discards_primitives =
      std::ranges::any_of(recipe.libraries, &Recipe::discards_primitives) ||
      (info.pRasterizationState != nullptr && info.pRasterizationState->rasterizerDiscardEnable != VK_FALSE &&
       !is_dynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE));
  const bool rasterizes = !pruned.discards_primitives;
  const RenderPass::Subpass attachments = attachments_of(info, recipe.render_pass.get(), parts);
  keep_if(rasterizes && has(geometry_part), info.pViewportState);
  keep_if(rasterizes && has(fragment_part | output_part), info.pMultisampleState);
  keep_if(rasterizes && has(fragment_part) && attachments.has_depth, info.pDepthStencilState);
  keep_if(rasterizes && has(output_part) && attachments.has_colour, info.pColorBlendState);
  if (recipe.render_pass || !has(output_part)) pruned.dynamic_state.push_back(without_attachments);
  return pruned;
}

}  // namespace kiln::layer
