#include <algorithm>
#include <array>
#include <span>

#include <kiln/fragment_tests.hpp>

namespace kiln {
namespace {

/// A state that Kiln does not know may be one of the tests.
bool leaves_tests_alone(VkDynamicState state) {
  constexpr std::array later_states{
      VK_DYNAMIC_STATE_CULL_MODE,          VK_DYNAMIC_STATE_FRONT_FACE,
      VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
      VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE,
      VK_DYNAMIC_STATE_VERTEX_INPUT_EXT};
  return state <= VK_DYNAMIC_STATE_STENCIL_REFERENCE || std::ranges::count(later_states, state) != 0;
}

}  // namespace

std::optional<FragmentTests> fragment_tests_of(const VkGraphicsPipelineCreateInfo& info) {
  const VkPipelineDynamicStateCreateInfo* dynamic = info.pDynamicState;
  if (dynamic != nullptr &&
      !std::ranges::all_of(std::span(dynamic->pDynamicStates, dynamic->dynamicStateCount),
                           leaves_tests_alone))
    return std::nullopt;
  if (info.pMultisampleState == nullptr || (info.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0)
    return std::nullopt;

  bool may_have_depth = info.renderPass != VK_NULL_HANDLE;
  bool may_have_stencil = may_have_depth;
  for (auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr; link = link->pNext) {
    if (link->sType == VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR) return std::nullopt;
    if (link->sType != VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO) continue;
    const auto& rendering = *reinterpret_cast<const VkPipelineRenderingCreateInfo*>(link);
    may_have_depth |= rendering.depthAttachmentFormat != VK_FORMAT_UNDEFINED;
    may_have_stencil |= rendering.stencilAttachmentFormat != VK_FORMAT_UNDEFINED;
  }

  FragmentTests tests{.alpha_to_coverage = info.pMultisampleState->alphaToCoverageEnable == VK_TRUE,
                      .samples = info.pMultisampleState->rasterizationSamples};
  if (const VkPipelineDepthStencilStateCreateInfo* depth = info.pDepthStencilState) {
    if (may_have_depth && depth->depthTestEnable == VK_TRUE) {
      tests.depth_compare = depth->depthCompareOp;
      tests.writes_depth = depth->depthWriteEnable == VK_TRUE;
    }
    tests.has_other_tests = (may_have_stencil && depth->stencilTestEnable == VK_TRUE) ||
                            (may_have_depth && depth->depthBoundsTestEnable == VK_TRUE);
  }
  if (const VkPipelineColorBlendStateCreateInfo* blend = info.pColorBlendState) {
    tests.blends =
        blend->logicOpEnable == VK_TRUE ||
        std::ranges::any_of(std::span(blend->pAttachments, blend->attachmentCount),
                            [](const auto& attachment) { return attachment.blendEnable == VK_TRUE; });
  }
  return tests;
}

}  // namespace kiln
