#include "engine/runtime/lazy_pipeline.hpp"

#include <algorithm>

#include <kiln/pipeline_layout.hpp>

#include "engine/gpu/graphics_state.hpp"
#include "engine/gpu/objects.hpp"
#include "engine/runtime/stage_limits.hpp"
#include "engine/runtime/toolchain.hpp"

namespace kiln::runtime {
namespace {

/// One stage's part of a create info, with all that it points at.
struct StageInfo {
  gpu::Owned<VkShaderModule> module;
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<std::uint64_t> values;
  VkSpecializationInfo specialization{};
};

Result<VkPipelineShaderStageCreateInfo> describe_stage(const gpu::Vulkan& vk,
                                                       std::span<const std::uint32_t> words,
                                                       const Reflection& reflection,
                                                       const PipelineConfig& config, StageInfo& stage) {
  KILN_TRY(stage.module, gpu::create_shader_module(vk, words));
  constexpr std::uint32_t value_size = sizeof(std::uint64_t);
  const std::vector<SpecValue> values = config.specialization(reflection.spec_constants);
  for (const SpecConstant& constant : reflection.spec_constants) {
    const auto given = std::ranges::find(values, constant.id, &SpecValue::id);
    if (given == values.end()) continue;
    const bool is_bool = constant.type.base == BaseType::boolean;
    stage.entries.push_back({constant.id, gpu::count(stage.values) * value_size,
                             is_bool ? sizeof(VkBool32) : constant.type.bits / 8});
    stage.values.push_back(is_bool && given->bits != 0 ? VK_TRUE : given->bits);
  }
  stage.specialization = {gpu::count(stage.entries), stage.entries.data(), stage.values.size() * value_size,
                          stage.values.data()};
  return VkPipelineShaderStageCreateInfo{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
      .stage = static_cast<VkShaderStageFlagBits>(stage_flag(reflection.stage)),
      .module = *stage.module,
      .pName = reflection.entry_point.c_str(),
      .pSpecializationInfo = stage.entries.empty() ? nullptr : &stage.specialization};
}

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
  const bool may_differ =
      target.device && std::ranges::count(target.device->enabled, "independentBlend") != 0;
  if (!may_differ && unwritten.size() != attachments.size()) return;
  for (const std::uint32_t at : unwritten) attachments[at].colorWriteMask = 0;
}

Result<VkPipeline> create_graphics(const PipelineInputs& inputs,
                                   std::span<const VkPipelineShaderStageCreateInfo> stages) {
  const DeviceObjects& device = **inputs.environment.device;
  const GraphicsDesc& desc = inputs.config->desc;
  gpu::GraphicsState state(desc.colour_formats, desc.depth_format);
  KILN_CHECK(check_limit("colour attachments", desc.colour_formats.size(),
                         device.vk.properties.limits.maxColorAttachments));
  mask_unwritten(state.attachments, inputs.shaders->back().reflection, inputs.environment.target);
  VkGraphicsPipelineCreateInfo info = state.create_info(stages, *inputs.layout->handle, desc.render_pass);
  info.subpass = desc.subpass;
  if (desc.create) return desc.create({info, *device.cache, *inputs.shaders});

  for (const InterfaceVariable& input : inputs.shaders->front().reflection.inputs) {
    if (input.location)
      return fail("pipeline-interface", "no vertex buffer feeds the input '" + input.name + "'");
  }
  if (std::ranges::count(stages, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                         &VkPipelineShaderStageCreateInfo::stage) != 0) {
    return fail("pipeline-stages", "tessellation needs the host's own state, through GraphicsDesc::create");
  }
  return gpu::create_pipeline(device.vk, info, *device.cache);
}

Result<VkPipeline> create_compute(const PipelineInputs& inputs,
                                  const VkPipelineShaderStageCreateInfo& stage) {
  const DeviceObjects& device = **inputs.environment.device;
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = stage,
                                         .layout = *inputs.layout->handle};
  return gpu::create_pipeline(device.vk, info, *device.cache);
}

Result<gpu::Owned<VkPipeline>> create_pipeline(const PipelineInputs& inputs,
                                               const LazyPipeline::Stages& words) {
  const gpu::Vulkan& vk = (*inputs.environment.device)->vk;
  std::vector<StageInfo> storage(words.size());
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Shader& shader = (*inputs.shaders)[i];
    std::vector<std::uint32_t> legal = words[i];
    if (words[i] != shader.words || inputs.config->validates_late(inputs.environment.desc)) {
      // An instrumented module keeps its shader's version, which need not be the target's highest.
      Target target = inputs.environment.target;
      target.spirv = shader.reflection.spirv;
      KILN_TRY(legal, toolchain::finish(words[i], target));
    }
    KILN_CHECK(check_stage_limits(vk, shader, inputs.config->desc.options));
    KILN_TRY(stages.emplace_back(), describe_stage(vk, legal, shader.reflection, *inputs.config, storage[i]));
  }
  KILN_TRY(VkPipeline pipeline, inputs.config->kind == PipelineConfig::Kind::compute
                                    ? create_compute(inputs, stages[0])
                                    : create_graphics(inputs, stages));
  if (pipeline == VK_NULL_HANDLE) return fail("vulkan-error", "no pipeline was created");
  return gpu::Owned<VkPipeline>(vk.device, pipeline, vk.DestroyPipeline);
}

}  // namespace

Result<void> LazyPipeline::build() {
  std::call_once(once_, [&] {
    pipeline_ = create_pipeline(inputs_, words_);
    ready_ = pipeline_.has_value();
  });
  if (!pipeline_) return tl::unexpected(pipeline_.error());
  return {};
}

}  // namespace kiln::runtime
