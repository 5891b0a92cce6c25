// Descriptor buffers, beside which no descriptor set can be bound.
#include "tests/engine/hosts/host.hpp"

namespace kiln::hosts {
namespace {

class DescriptorBuffer : public Pass {
 public:
  DescriptorBuffer(Gpu& its_gpu, Runtime& its_runtime) : Pass(its_gpu, its_runtime) {
    set_layout_ = gpu.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                            .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT,
                            .bindingCount = 1,
                            .pBindings = &Gpu::result_binding});
    VkDeviceSize size = 0;
    VkDeviceSize offset = 0;
    vkGetDescriptorSetLayoutSizeEXT(gpu.device, set_layout_, &size);
    vkGetDescriptorSetLayoutBindingOffsetEXT(gpu.device, set_layout_, 0, &offset);
    descriptors_ = gpu.make_buffer(size, usage);

    const auto sizes = gpu.properties<VkPhysicalDeviceDescriptorBufferPropertiesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT);
    const VkDescriptorAddressInfoEXT result{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT,
                                            .address = gpu.result.address,
                                            .range = sizeof(float)};
    const VkDescriptorGetInfoEXT descriptor{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT,
                                            .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            .data = {.pStorageBuffer = &result}};
    vkGetDescriptorEXT(gpu.device, &descriptor, sizes.storageBufferDescriptorSize,
                       descriptors_.bytes + offset);
  }

 private:
  static constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT;

  Pipeline add(std::vector<ShaderSource> stages) override {
    const auto create = [this](const PipelineRequest& request) {
      VkComputePipelineCreateInfo info = compute_info(request);
      info.flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
      return PipelineObject{gpu.make_pipeline(info, request.cache)};
    };
    return runtime.custom(
        {.stages = std::move(stages),
         .create = create,
         .options = {.layout = HostLayout{.sets = {{set_layout_, {Gpu::result_binding}}}}}});
  }

  void record(Frame& frame, Pipeline pipeline) override {
    const VkDescriptorBufferBindingInfoEXT binding{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT,
        .address = descriptors_.address,
        .usage = usage};
    const std::uint32_t buffer = 0;
    const VkDeviceSize offset = 0;
    vkCmdBindDescriptorBuffersEXT(frame.cmd, 1, &binding);
    vkCmdSetDescriptorBufferOffsetsEXT(frame.cmd, VK_PIPELINE_BIND_POINT_COMPUTE,
                                       runtime.status(pipeline).layout, 0, 1, &buffer, &offset);
    if (runtime.bind(frame.cmd, pipeline)) vkCmdDispatch(frame.cmd, 1, 1, 1);
  }

  VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
  Buffer descriptors_;
};

VkPhysicalDeviceDescriptorBufferFeaturesEXT descriptor_buffer_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT, .descriptorBuffer = VK_TRUE};

INSTANTIATE_TEST_SUITE_P(DescriptorBuffers, EveryKind,
                         testing::Values(Kind{.name = "compute",
                                              .stages = {compute_stage},
                                              .make = make_pass<DescriptorBuffer>,
                                              .extensions = {VK_EXT_DESCRIPTOR_BUFFER_EXTENSION_NAME},
                                              .features = &descriptor_buffer_features}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace kiln::hosts
