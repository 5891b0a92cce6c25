#include "engine/gpu/objects.hpp"

#include <vector>

namespace kiln::gpu {
namespace {

void write_descriptor(const Vulkan& vk, VkDescriptorSet set, const VkDescriptorSetLayoutBinding& slot,
                      const VkDescriptorBufferInfo* buffer, const VkDescriptorImageInfo* image) {
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstBinding = slot.binding,
                                   .descriptorCount = 1,
                                   .descriptorType = slot.descriptorType,
                                   .pImageInfo = image,
                                   .pBufferInfo = buffer};
  vk.UpdateDescriptorSets(vk.device, 1, &write, 0, nullptr);
}

}  // namespace

Result<Owned<VkShaderModule>> create_shader_module(const Vulkan& vk, std::span<const std::uint32_t> words) {
  return vk.create(vk.CreateShaderModule, vk.DestroyShaderModule,
                   {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                    .codeSize = words.size_bytes(),
                    .pCode = words.data()});
}

Result<Owned<VkDescriptorSetLayout>> create_set_layout(const Vulkan& vk, Bindings bindings) {
  return vk.create(vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout,
                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                    .bindingCount = count(bindings),
                    .pBindings = bindings.data()});
}

Result<Owned<VkPipelineLayout>> create_pipeline_layout(const Vulkan& vk,
                                                       std::span<const VkDescriptorSetLayout> sets,
                                                       std::span<const VkPushConstantRange> push_constants) {
  return vk.create(vk.CreatePipelineLayout, vk.DestroyPipelineLayout,
                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                    .setLayoutCount = count(sets),
                    .pSetLayouts = sets.data(),
                    .pushConstantRangeCount = count(push_constants),
                    .pPushConstantRanges = push_constants.data()});
}

Result<VkPipeline> create_pipeline(const Vulkan& vk, const VkGraphicsPipelineCreateInfo& info,
                                   VkPipelineCache cache) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  KILN_CHECK(check(vk.CreateGraphicsPipelines(vk.device, cache, 1, &info, nullptr, &pipeline),
                   "create the pipeline"));
  return pipeline;
}

Result<VkPipeline> create_pipeline(const Vulkan& vk, const VkComputePipelineCreateInfo& info,
                                   VkPipelineCache cache) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  KILN_CHECK(check(vk.CreateComputePipelines(vk.device, cache, 1, &info, nullptr, &pipeline),
                   "create the pipeline"));
  return pipeline;
}

Result<Owned<VkPipeline>> create_compute_pipeline(const Vulkan& vk, std::span<const std::uint32_t> words,
                                                  VkPipelineLayout layout) {
  KILN_TRY(const auto module, create_shader_module(vk, words));
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = *module,
                .pName = "main"},
      .layout = layout};
  KILN_TRY(VkPipeline pipeline, create_pipeline(vk, info));
  return Owned<VkPipeline>(vk.device, pipeline, vk.DestroyPipeline);
}

Result<VkDescriptorSet> allocate_set(const Vulkan& vk, VkDescriptorSetLayout layout, Bindings bindings,
                                     Owned<VkDescriptorPool>& pool) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorSetLayoutBinding& slot : bindings)
    sizes.push_back({slot.descriptorType, slot.descriptorCount});
  KILN_TRY(pool, vk.create(vk.CreateDescriptorPool, vk.DestroyDescriptorPool,
                           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                            .maxSets = 1,
                            .poolSizeCount = count(sizes),
                            .pPoolSizes = sizes.data()}));
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = *pool,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  KILN_CHECK(check(vk.AllocateDescriptorSets(vk.device, &info, &set), "allocate a descriptor set"));
  return set;
}

void write_buffer(const Vulkan& vk, VkDescriptorSet set, const VkDescriptorSetLayoutBinding& slot,
                  const VkDescriptorBufferInfo& buffer) {
  write_descriptor(vk, set, slot, &buffer, nullptr);
}

void write_image(const Vulkan& vk, VkDescriptorSet set, const VkDescriptorSetLayoutBinding& slot,
                 const VkDescriptorImageInfo& image) {
  write_descriptor(vk, set, slot, nullptr, &image);
}

}  // namespace kiln::gpu
