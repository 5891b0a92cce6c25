#include "engine/runtime/lazy_pipeline.hpp"

#include <algorithm>

#include <kiln/pipeline_layout.hpp>

#include "engine/gpu/objects.hpp"
#include "engine/runtime/stage_limits.hpp"

namespace kiln::runtime {
namespace {

/// All that one stage's create info points at.
struct StageStorage {
  std::vector<std::uint32_t> linked_words;
  gpu::Owned<VkShaderModule> module;
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<std::uint64_t> values;
  VkSpecializationInfo specialization{};
};

VkPipelineShaderStageCreateInfo describe_stage(const Reflection& reflection,
                                               std::span<const SpecValue> values, StageStorage& stage) {
  constexpr std::uint32_t value_size = sizeof(std::uint64_t);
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
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = static_cast<VkShaderStageFlagBits>(stage_flag(reflection.stage)),
          .module = *stage.module,
          .pName = reflection.entry_point.c_str(),
          .pSpecializationInfo = stage.entries.empty() ? nullptr : &stage.specialization};
}

}  // namespace

bool have_same_interface(const PipelineInputs& one, const PipelineInputs& other) {
  return one.config == other.config && one.layout == other.layout && one.originals == other.originals &&
         std::ranges::equal(one.shaders, other.shaders, {}, &Shader::reflection, &Shader::reflection);
}

LazyPipeline::~LazyPipeline() {
  if (!is_built_) return;
  const gpu::Vulkan& vk = (*environment_.device)->vk;
  if (object_->destroy) {
    object_->destroy();
  } else if (object_->pipeline != VK_NULL_HANDLE) {
    vk.DestroyPipeline(vk.device, object_->pipeline, nullptr);
  }
}

Result<void> LazyPipeline::build(Pace pace) {
  std::call_once(once_, [&] {
    object_ = create(pace);
    const bool has_libraries = inputs_->config->link && object_ && object_->data.has_value();
    is_hasty_ = has_libraries || optimizes(pace);
    is_built_ = object_.has_value();
  });
  if (!object_) return tl::unexpected(object_.error());
  return {};
}

Result<void> LazyPipeline::validate() const {
  for (std::size_t at = 0; at < stages_.size(); ++at) KILN_CHECK(code_of(at, Pace::thorough));
  return {};
}

/// Kiln's passes inline and promote variables in far less time than that then saves the driver. A host with
/// objects of its own would have to rebuild its tables once more, and one that binds by name would miss some.
bool LazyPipeline::optimizes(Pace pace) const {
  const RuntimeDesc& desc = environment_.desc;
  return pace == Pace::hasty && purpose_ == PipelineRequest::Purpose::plain &&
         inputs_->config->kind != PipelineConfig::Kind::custom && !desc.optimize && !desc.keep_names &&
         !stages_.back()->is_validated();
}

Result<std::span<const std::uint32_t>> LazyPipeline::code_of(std::size_t stage, Pace pace) const {
  const bool is_last = stage + 1 == stages_.size();
  return stages_[stage]->link(environment_, {inputs_->layout->spare_set, is_last},
                              is_last && optimizes(pace));
}

Result<PipelineObject> LazyPipeline::create(Pace pace) const {
  const DeviceObjects& device = **environment_.device;
  const Layout& layout = *inputs_->layout;
  std::vector<StageStorage> storage(stages_.size());
  std::vector<std::span<const std::uint32_t>> code;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (std::size_t at = 0; at < stages_.size(); ++at) {
    const Shader& shader = inputs_->shaders[at];
    KILN_TRY(code.emplace_back(), code_of(at, pace));
    if (!inputs_->input_moves[at].empty())
      code.back() = storage[at].linked_words = with_inputs_moved(code.back(), inputs_->input_moves[at]);
    if (!inputs_->originals[at].is_kept) {
      KILN_CHECK(check_stage_limits(device.vk, shader, inputs_->specialization[at]));
      KILN_TRY(storage[at].module, gpu::create_shader_module(device.vk, code.back()));
    }
    stages.push_back(describe_stage(shader.reflection, inputs_->specialization[at], storage[at]));
  }

  const auto& make =
      pace == Pace::hasty && inputs_->config->link ? inputs_->config->link : inputs_->config->create;
  if (!make) return fail(codes::pipeline_stages, "CustomDesc::create is not set");
  KILN_TRY(PipelineObject object, make({.purpose = purpose_,
                                        .stages = stages,
                                        .code = code,
                                        .shaders = inputs_->shaders,
                                        .layout = layout.handle,
                                        .set_layouts = layout.sets,
                                        .push_constants = layout.push_constants,
                                        .cache = *device.cache}));
  if (object.pipeline != VK_NULL_HANDLE || object.data.has_value()) return object;
  if (object.destroy) object.destroy();
  return fail(codes::vulkan_error, "no pipeline was created");
}

}  // namespace kiln::runtime
