#include "passes.hpp"

namespace sample {
namespace {

/// Kiln calls this on its workers: for each good save, and for the copies that serve number edits and probes.
kiln::PipelineObject create_quads(const Renderer& renderer, const kiln::PipelineRequest& request) {
  const VkPipelineVertexInputStateCreateInfo inputs{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo strips{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &opaque};
  const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = 2,
      .pDynamicStates = states};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = static_cast<uint32_t>(request.stages.size()),
                                          .pStages = request.stages.data(),
                                          .pVertexInputState = &inputs,
                                          .pInputAssemblyState = &strips,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = request.layout,
                                          .renderPass = renderer.render_pass};
  // Kiln reports a null pipeline as an error, and destroys any other once no frame needs it.
  kiln::PipelineObject object;
  vkCreateGraphicsPipelines(renderer.device, request.cache, 1, &info, nullptr, &object.pipeline);
  return object;
}

}  // namespace

kiln::Pipeline add_quads(kiln::Runtime& shaders, const Renderer& renderer,
                         const std::filesystem::path& name) {
  return shaders.custom({.stages = {stage_file(name, "vert"), stage_file(name, "frag")},
                         .create = std::bind_front(create_quads, std::cref(renderer)),
                         .options = with_scene_layout()});
}

}  // namespace sample
