// Descriptor heaps. A pipeline has no layout, and the host maps the shader's bindings into its heap.
#include "tests/engine/hosts/host.hpp"

namespace kiln::hosts {
namespace {

#ifdef VK_EXT_descriptor_heap
class DescriptorHeap : public Pass {
 public:
  DescriptorHeap(Gpu& its_gpu, Runtime& its_runtime) : Pass(its_gpu, its_runtime) {
    const auto sizes = gpu.properties<VkPhysicalDeviceDescriptorHeapPropertiesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT);
    // One descriptor, then the driver's part.
    const VkDeviceSize ours = align_up(sizes.bufferDescriptorSize, std::max(sizes.bufferDescriptorAlignment,
                                                                            sizes.imageDescriptorAlignment));
    const VkDeviceSize size = ours + sizes.minResourceHeapReservedRange;
    heap_ = gpu.make_buffer(size, VK_BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT);
    binding_ = {.sType = VK_STRUCTURE_TYPE_BIND_HEAP_INFO_EXT,
                .heapRange = {heap_.address, size},
                .reservedRangeOffset = ours,
                .reservedRangeSize = sizes.minResourceHeapReservedRange};

    const VkDeviceAddressRangeEXT result{gpu.result.address, sizeof(float)};
    const VkResourceDescriptorInfoEXT descriptor{.sType = VK_STRUCTURE_TYPE_RESOURCE_DESCRIPTOR_INFO_EXT,
                                                 .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                                 .data = {.pAddressRange = &result}};
    const VkHostAddressRangeEXT place{heap_.bytes, sizes.bufferDescriptorSize};
    check(DEVICE_FUNCTION(gpu.device, vkWriteResourceDescriptorsEXT)(gpu.device, 1, &descriptor, &place));
  }

 private:
  Pipeline add(std::vector<ShaderSource> stages) override {
    const auto create = [this](const PipelineRequest& request) {
      const VkDescriptorSetAndBindingMappingEXT to_the_start{
          .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT,
          .bindingCount = 1,
          .resourceMask = VK_SPIRV_RESOURCE_TYPE_ALL_EXT,
          .source = VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT};
      const VkShaderDescriptorSetAndBindingMappingInfoEXT mappings{
          .sType = VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT,
          .mappingCount = 1,
          .pMappings = &to_the_start};
      const VkPipelineCreateFlags2CreateInfo flags{
          .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO,
          .flags = VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT};
      VkComputePipelineCreateInfo info = compute_info(request);
      info.pNext = &flags;
      info.stage.pNext = &mappings;
      return PipelineObject{gpu.make_pipeline(info, request.cache)};
    };
    return runtime.custom({.stages = std::move(stages), .create = create, .without_layout = true});
  }

  void record(Frame& frame, Pipeline pipeline) override {
    DEVICE_FUNCTION(gpu.device, vkCmdBindResourceHeapEXT)(frame.cmd, &binding_);
    if (runtime.bind(frame.cmd, pipeline)) vkCmdDispatch(frame.cmd, 1, 1, 1);
  }

  Buffer heap_;
  VkBindHeapInfoEXT binding_{};
};

VkPhysicalDeviceMaintenance5Features flags_2_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES, .maintenance5 = VK_TRUE};
VkPhysicalDeviceDescriptorHeapFeaturesEXT heap_features{
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_FEATURES_EXT,
    .pNext = &flags_2_features,
    .descriptorHeap = VK_TRUE};
#endif

Kind heap_kind() {
  Kind kind{.name = "compute",
            .stages = {compute_stage},
            .extensions = {"VK_EXT_descriptor_heap", "VK_KHR_maintenance5"},
            .missing = "descriptorHeap",
            .refusal_code = "device-limit",
            .without_layout = true};
#ifdef VK_EXT_descriptor_heap
  kind.make = make_pass<DescriptorHeap>;
  kind.features = &heap_features;
#endif
  return kind;
}

INSTANTIATE_TEST_SUITE_P(DescriptorHeaps, EveryKind, testing::Values(heap_kind()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace kiln::hosts
