#include "engine/runtime/standard_pipelines.hpp"

#include <algorithm>

#include "engine/gpu/graphics_state.hpp"
#include "engine/gpu/objects.hpp"
#include "engine/runtime/stage_limits.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::runtime {
namespace {

PipelineObject as_object(VkPipeline pipeline) { return {pipeline}; }

bool writes_attachment(const Reflection& last_stage, std::uint32_t attachment) {
  return last_stage.stage == Stage::fragment &&
         std::ranges::any_of(last_stage.outputs, [&](const InterfaceVariable& output) {
           const std::uint32_t count = output.array_lengths.empty() ? 1 : output.array_lengths[0];
           return output.location && *output.location <= attachment && attachment < *output.location + count;
         });
}

/// An attachment that the shader leaves alone would get undefined values. Without independentBlend, only all
/// of them can be masked, or none.
void mask_unwritten(std::span<VkPipelineColorBlendAttachmentState> attachments, const Reflection& last_stage,
                    const Target& target) {
  std::vector<std::uint32_t> unwritten;
  for (std::uint32_t at = 0; at < attachments.size(); ++at) {
    if (!writes_attachment(last_stage, at)) unwritten.push_back(at);
  }
  if (!device_has(target, "independentBlend") && unwritten.size() != attachments.size()) return;
  for (const std::uint32_t at : unwritten) attachments[at].colorWriteMask = 0;
}

/// Refuses what only the host's own state could serve.
Result<void> check_default_state(const Environment& environment, const GraphicsDesc& desc,
                                 const PipelineRequest& request) {
  for (const InterfaceVariable& input : request.shaders.front().reflection.inputs) {
    if (input.location)
      return fail(codes::pipeline_interface, "no vertex buffer feeds the input '" + input.name + "'");
  }
  if (std::ranges::count(request.stages, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                         &VkPipelineShaderStageCreateInfo::stage) != 0)
    return fail(codes::pipeline_stages,
                "tessellation needs the host's own state, through GraphicsDesc::create");
  if (desc.render_pass == VK_NULL_HANDLE && environment.target.device &&
      !device_has(environment.target, "dynamicRendering"))
    return fail(codes::device_limit,
                "the pipeline has no render pass, and the device has not enabled dynamicRendering");
  return {};
}

}  // namespace

Result<PipelineObject> create_compute(const Environment& environment, const PipelineRequest& request,
                                      VkPipelineCreateFlags flags) {
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = flags,
                                         .stage = request.stages[0],
                                         .layout = request.layout};
  return gpu::create_pipeline((*environment.device)->vk, info, request.cache).map(as_object);
}

Result<PipelineObject> create_graphics(const Environment& environment, const GraphicsDesc& desc,
                                       NotedFragmentTests& tests,
                                       const std::shared_ptr<LibraryCache>& libraries,
                                       const PipelineRequest& request, VkPipelineCreateFlags flags) {
  const gpu::Vulkan& vk = (*environment.device)->vk;
  KILN_CHECK(check_limit("colour attachments", desc.colour_formats.size(),
                         vk.properties.limits.maxColorAttachments));
  gpu::GraphicsState state(desc.colour_formats, desc.depth_format);
  mask_unwritten(state.attachments, request.shaders.back().reflection, environment.target);
  // OpenGL's picture is drawn upside down, which mirrors every triangle.
  if (std::ranges::any_of(request.shaders, [](const Shader& shader) { return shader.opengl.has_value(); }))
    state.rasterization.frontFace = VK_FRONT_FACE_CLOCKWISE;
  VkGraphicsPipelineCreateInfo info = state.create_info(request.stages, request.layout, desc.render_pass);
  info.subpass = desc.subpass;
  if (!desc.create) KILN_CHECK(check_default_state(environment, desc, request));

  std::vector<LibraryCache::Library> halves;
  std::vector<VkPipeline> built;
  const auto build = [&](VkGraphicsPipelineCreateInfo adjusted) {
    tests.note(adjusted);
    adjusted.flags |= flags;
    Result<VkPipeline> made = libraries && gpu::has_two_halves(adjusted)
                                  ? libraries->link(adjusted, request, halves)
                                  : gpu::create_pipeline(vk, adjusted, request.cache);
    if (made) built.push_back(*made);
    return made;
  };
  KILN_TRY(PipelineObject object,
           (desc.create ? desc.create({info, request.cache, request.shaders, build}) : build(info))
               .map(as_object));
  if (flags != 0 && std::ranges::count(built, object.pipeline) == 0) {
    vk.DestroyPipeline(vk.device, object.pipeline, nullptr);
    return fail(codes::pipeline_stages,
                "the host's GraphicsDesc::create does not call GraphicsRequest::build");
  }
  if (object.pipeline != VK_NULL_HANDLE && !halves.empty()) object.data = std::move(halves);
  return object;
}

}  // namespace kiln::runtime
