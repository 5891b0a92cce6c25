#include "buffer.hpp"
#include "passes.hpp"

namespace sample {
namespace {

constexpr uint32_t group_count = 3;

/// It holds one pipeline's handles, so it travels in that pipeline's object and goes when the object does.
struct BindingTable {
  std::shared_ptr<Buffer> buffer;
  /// Ray generation, miss, hit, and no callables.
  std::array<VkStridedDeviceAddressRegionKHR, group_count + 1> regions{};
  PFN_vkCmdTraceRaysKHR trace_rays = nullptr;
};

BindingTable make_table(const Renderer& renderer, VkPipeline pipeline) {
  VkPhysicalDeviceRayTracingPipelinePropertiesKHR sizes{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &sizes};
  vkGetPhysicalDeviceProperties2(renderer.physical_device, &properties);
  const VkDeviceSize stride = std::max(sizes.shaderGroupHandleSize, sizes.shaderGroupBaseAlignment);

  BindingTable table{.buffer = std::make_shared<Buffer>(renderer, group_count * stride,
                                                        VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR),
                     .trace_rays = EXTENSION_FUNCTION(renderer.device, vkCmdTraceRaysKHR)};
  const auto get_handles = EXTENSION_FUNCTION(renderer.device, vkGetRayTracingShaderGroupHandlesKHR);
  for (uint32_t group = 0; group < group_count; ++group) {
    check(get_handles(renderer.device, pipeline, group, 1, sizes.shaderGroupHandleSize,
                      table.buffer->bytes + group * stride));
    table.regions[group] = {table.buffer->address + group * stride, stride, stride};
  }
  return table;
}

kiln::PipelineObject create_shadows(const Renderer& renderer, const kiln::PipelineRequest& request) {
  constexpr auto type = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR;
  constexpr uint32_t none = VK_SHADER_UNUSED_KHR;
  // A group's general, closest-hit, any-hit and intersection shaders, as indices of the stages.
  const VkRayTracingShaderGroupCreateInfoKHR groups[group_count] = {
      {type, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 0, none, none, none},
      {type, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 1, none, none, none},
      {type, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR, none, none, none, 2}};
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = static_cast<uint32_t>(request.stages.size()),
      .pStages = request.stages.data(),
      .groupCount = group_count,
      .pGroups = groups,
      .maxPipelineRayRecursionDepth = 1,
      .layout = request.layout};
  const auto create_pipelines = EXTENSION_FUNCTION(renderer.device, vkCreateRayTracingPipelinesKHR);
  kiln::PipelineObject object;
  if (create_pipelines(renderer.device, {}, request.cache, 1, &info, nullptr, &object.pipeline) == VK_SUCCESS)
    object.data = make_table(renderer, object.pipeline);
  return object;
}

}  // namespace

kiln::Pipeline add_shadows(kiln::Runtime& shaders, const Renderer& renderer,
                           const std::filesystem::path& name) {
  return shaders.custom(
      {.stages = {stage_file(name, "rgen"), stage_file(name, "rmiss"), stage_file(name, "rint")},
       .create = std::bind_front(create_shadows, std::cref(renderer)),
       .options = with_scene_layout()});
}

void trace_shadows(VkCommandBuffer cmd, kiln::Runtime& shaders, kiln::Pipeline shadows, const Scene& scene) {
  if (!bind_with_scene(cmd, shaders, shadows, scene)) return;
  const auto& table = std::any_cast<const BindingTable&>(shaders.current(shadows)->data);
  const auto& [generation, miss, hit, callable] = table.regions;
  barrier(cmd, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR);
  table.trace_rays(cmd, &generation, &miss, &hit, &callable, shadow_map_size, shadow_map_size, 1);
  barrier(cmd, VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT);
}

}  // namespace sample
