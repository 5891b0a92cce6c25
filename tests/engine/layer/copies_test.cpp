// The generated tables, and the copies that are made by them.
#include <array>

#include <gtest/gtest.h>

#include "engine/layer/pipelines/graphics_info.hpp"
#include "tests/engine/layer/plain_vulkan.hpp"

namespace kiln::layer {
namespace {

using attach_test::garbage;

TEST(Copies, TheTablesAgreeWithTheCompilerOnSizes) {
  const std::pair<VkStructureType, std::size_t> structures[] = {
      {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, sizeof(VkGraphicsPipelineCreateInfo)},
      {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, sizeof(VkComputePipelineCreateInfo)},
      {VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
       sizeof(VkPipelineDepthStencilStateCreateInfo)},
      {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, sizeof(VkPipelineColorBlendStateCreateInfo)},
      {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, sizeof(VkRenderingAttachmentInfo)},
      {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, sizeof(VkImageMemoryBarrier2)},
      {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, sizeof(VkAccelerationStructureGeometryKHR)},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, sizeof(VkPhysicalDeviceVulkan12Features)},
      {newer::ShaderCreateInfo::structure_type, sizeof(newer::ShaderCreateInfo)},
      {newer::PipelineFlags::structure_type, sizeof(newer::PipelineFlags)}};
  for (const auto& [type, size] : structures) EXPECT_EQ(find_structure(type)->size, size) << type;
}

TEST(Copies, ACopySharesNothingWithTheOriginal) {
  std::string name = "main";
  std::uint32_t value = 7;
  VkSpecializationInfo constants{.dataSize = sizeof value, .pData = &value};
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = 8};
  DeepCopies copies;
  const VkPipelineShaderStageCreateInfo& stage =
      copies
          .copy(VkComputePipelineCreateInfo{
              .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
              .stage = {.pNext = &subgroup, .pName = name.c_str(), .pSpecializationInfo = &constants}})
          .value()
          ->stage;
  name = "gone";
  value = 0;
  constants = {};
  subgroup = {};
  EXPECT_STREQ(stage.pName, "main");
  EXPECT_EQ(*static_cast<const std::uint32_t*>(stage.pSpecializationInfo->pData), 7U);
  EXPECT_EQ(static_cast<const decltype(subgroup)*>(stage.pNext)->requiredSubgroupSize, 8U);
}

TEST(Copies, OnlyTheArrayOfADescriptorsTypeIsRead) {
  const VkDescriptorBufferInfo buffer{.range = 64};
  DeepCopies copies;
  const VkWriteDescriptorSet* write =
      copies
          .copy(VkWriteDescriptorSet{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                     .pImageInfo = garbage<VkDescriptorImageInfo>(),
                                     .pBufferInfo = &buffer,
                                     .pTexelBufferView = garbage<VkBufferView>()})
          .value();
  EXPECT_NE(write->pBufferInfo, &buffer);
  EXPECT_EQ(write->pBufferInfo->range, 64U);
}

/// Every pointer is garbage, for a test to mend those that Vulkan would read.
VkGraphicsPipelineCreateInfo garbage_graphics_info() {
  return {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
          .stageCount = 3,
          .pStages = garbage<VkPipelineShaderStageCreateInfo>(),
          .pVertexInputState = garbage<VkPipelineVertexInputStateCreateInfo>(),
          .pInputAssemblyState = garbage<VkPipelineInputAssemblyStateCreateInfo>(),
          .pTessellationState = garbage<VkPipelineTessellationStateCreateInfo>(),
          .pViewportState = garbage<VkPipelineViewportStateCreateInfo>(),
          .pRasterizationState = garbage<VkPipelineRasterizationStateCreateInfo>(),
          .pMultisampleState = garbage<VkPipelineMultisampleStateCreateInfo>(),
          .pDepthStencilState = garbage<VkPipelineDepthStencilStateCreateInfo>(),
          .pColorBlendState = garbage<VkPipelineColorBlendStateCreateInfo>()};
}

class IgnoredState : public testing::Test {
 protected:
  const VkGraphicsPipelineCreateInfo& copy() {
    const PrunedGraphicsInfo pruned = prune(info_, recipe_);
    return *recipe_.copies.copy(pruned.info, {.dynamic_state = pruned.dynamic_state}).value();
  }

  void use_mesh_shader() {
    info_.stageCount = 1;
    info_.pStages = &mesh_;
    info_.pRasterizationState = &rasterization_;
  }

  VkGraphicsPipelineCreateInfo info_ = garbage_graphics_info();
  VkPipelineShaderStageCreateInfo mesh_{.stage = VK_SHADER_STAGE_MESH_BIT_EXT};
  VkPipelineRasterizationStateCreateInfo rasterization_{.lineWidth = 2};
  Recipe recipe_;
};

TEST_F(IgnoredState, OfAPipelineThatDoesNotRasterizeIsNotRead) {
  use_mesh_shader();
  rasterization_.rasterizerDiscardEnable = VK_TRUE;
  EXPECT_EQ(copy().pRasterizationState->lineWidth, 2);
}

TEST_F(IgnoredState, OfDynamicViewportsAndAbsentAttachmentsIsNotRead) {
  use_mesh_shader();
  const VkPipelineViewportStateCreateInfo viewports{.viewportCount = 1,
                                                    .pViewports = garbage<VkViewport>(),
                                                    .scissorCount = UINT32_MAX,
                                                    .pScissors = garbage<VkRect2D>()};
  const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT};
  const VkPipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = 2, .pDynamicStates = states.data()};
  const VkPipelineMultisampleStateCreateInfo samples{.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT};
  info_.pViewportState = &viewports;
  info_.pDynamicState = &dynamic;
  info_.pMultisampleState = &samples;
  EXPECT_EQ(copy().pMultisampleState->rasterizationSamples, VK_SAMPLE_COUNT_4_BIT);
}

TEST_F(IgnoredState, OfALibrarysOtherPartsIsNotRead) {
  VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                          .colorAttachmentCount = 2,
                                          .pColorAttachmentFormats = garbage<VkFormat>()};
  const VkGraphicsPipelineLibraryCreateInfoEXT library{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
      .pNext = &rendering,
      .flags = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT};
  const VkPipelineVertexInputStateCreateInfo inputs{};
  const VkPipelineInputAssemblyStateCreateInfo lines{.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST};
  info_.pNext = &library;
  info_.pVertexInputState = &inputs;
  info_.pInputAssemblyState = &lines;
  EXPECT_EQ(copy().pInputAssemblyState->topology, VK_PRIMITIVE_TOPOLOGY_LINE_LIST);
}

}  // namespace
}  // namespace kiln::layer
