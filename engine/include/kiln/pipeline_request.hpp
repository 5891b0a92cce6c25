// What passes between Kiln and a host that creates its own pipelines, through Runtime::custom.
//
//   .create = [&](const kiln::PipelineRequest& request) -> kiln::Result<kiln::PipelineObject> {
//     VkRayTracingPipelineCreateInfoKHR info = ...;  // from request.stages and request.layout
//     VkPipeline pipeline;
//     vkCreateRayTracingPipelinesKHR(device, {}, request.cache, 1, &info, nullptr, &pipeline);
//     return kiln::PipelineObject{pipeline};
//   }
#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <vulkan/vulkan_core.h>

#include <kiln/shader.hpp>

namespace kiln {

/// Stages that are validated and within the device's limits. All that it points at lasts only for the call.
struct PipelineRequest {
  enum class Purpose : std::uint8_t {
    /// The shaders as they were written.
    plain,
    /// A copy that loads its literals from memory, so that editing them needs no new pipeline.
    twin,
    /// A copy for the probe or the NaN finder.
    probe,
  };

  /// Treat all alike: any of them may be the one that draws.
  Purpose purpose = Purpose::plain;
  /// These three have an element for each stage. Take the SPIR-V from `code`, since a shader's own words lack
  /// the instrumentation. A stage that is its source's `original` has no module: the host has its own.
  std::span<const VkPipelineShaderStageCreateInfo> stages;
  std::span<const std::span<const std::uint32_t>> code;
  std::span<const Shader> shaders;

  VkPipelineLayout layout = VK_NULL_HANDLE;
  /// What `layout` consists of.
  std::span<const VkDescriptorSetLayout> set_layouts;
  std::span<const VkPushConstantRange> push_constants;
  VkPipelineCache cache = VK_NULL_HANDLE;
};

/// What the host made from a request.
struct PipelineObject {
  /// What `bind` binds. It may be null, as for shader objects.
  VkPipeline pipeline = VK_NULL_HANDLE;
  /// Anything else of the host's, such as shader objects, libraries or a binding table.
  std::any data;
  /// Called once, when no frame needs the object any more: on a worker, or by the runtime's destructor.
  /// Without it, the runtime destroys `pipeline`.
  std::function<void()> destroy;
};

#ifdef VK_EXT_shader_object
/// The request's stages, for vkCreateShadersEXT. They are not linked: add that flag, or any other, as needed.
[[nodiscard]] inline std::vector<VkShaderCreateInfoEXT> shader_object_infos(const PipelineRequest& request) {
  std::vector<VkShaderCreateInfoEXT> infos(request.stages.size());
  for (std::size_t at = 0; at < infos.size(); ++at) {
    const VkPipelineShaderStageCreateInfo& stage = request.stages[at];
    VkShaderCreateInfoEXT& info = infos[at];
    info.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT;
    if (at == 0 && stage.stage == VK_SHADER_STAGE_MESH_BIT_EXT)
      info.flags = VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT;
    info.stage = stage.stage;
    if (at + 1 < infos.size()) info.nextStage = request.stages[at + 1].stage;
    info.codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT;
    info.codeSize = request.code[at].size_bytes();
    info.pCode = request.code[at].data();
    info.pName = stage.pName;
    info.setLayoutCount = static_cast<std::uint32_t>(request.set_layouts.size());
    info.pSetLayouts = request.set_layouts.data();
    info.pushConstantRangeCount = static_cast<std::uint32_t>(request.push_constants.size());
    info.pPushConstantRanges = request.push_constants.data();
    info.pSpecializationInfo = stage.pSpecializationInfo;
  }
  return infos;
}
#endif

}  // namespace kiln
