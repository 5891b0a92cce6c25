#include "engine/layer/pipelines/program_objects.hpp"

#include <algorithm>
#include <bit>

#include "engine/layer/pipelines/replacement.hpp"

namespace kiln::layer {
namespace {

template <class Info>
std::shared_ptr<RenderPass> describe_render_pass(const Info& info) {
  auto pass = std::make_shared<RenderPass>();
  for (const auto& subpass : std::span(info.pSubpasses, info.subpassCount)) {
    const auto* depth = subpass.pDepthStencilAttachment;
    pass->subpasses.push_back({.has_colour = subpass.colorAttachmentCount != 0,
                               .has_depth = depth != nullptr && depth->attachment != VK_ATTACHMENT_UNUSED});
  }
  return pass;
}

void gather_linked_stages(const Recipe& recipe, ProgramPipeline& pipeline) {
  const std::size_t before = pipeline.stages.size();
  for (std::size_t at = 0; at < recipe.stages.size(); ++at)
    pipeline.stages.push_back({recipe.stages[at], &recipe, at});
  for (const auto& library : recipe.libraries) gather_linked_stages(*library, pipeline);
  const bool may_be_rebuilt = pipeline.stages.size() != before || &recipe == pipeline.recipe.get();
  if (may_be_rebuilt && pipeline.refusal.empty()) pipeline.refusal = recipe.refusal;
}

/// Ray-tracing stages all have one place, and so keep their order.
int place_of_stage(const ProgramStage& stage) {
  return static_cast<int>(stage.stage == Stage::fragment ? Stage::ray_generation
                                                         : std::min(stage.stage, Stage::ray_generation));
}

}  // namespace

void ProgramObjects::add(VkShaderModule handle, const VkShaderModuleCreateInfo& info) {
  shader_modules.add(bits_of(handle), std::make_shared<ShaderModule>(ShaderModule{
                                          std::make_shared<const ModuleCode>(info.pCode, info.codeSize)}));
}

void ProgramObjects::add(VkDescriptorSetLayout handle, const VkDescriptorSetLayoutCreateInfo& info) {
  auto layout = std::make_shared<SetLayout>();
  layout->bindings.assign(info.pBindings, info.pBindings + info.bindingCount);
  for (VkDescriptorSetLayoutBinding& binding : layout->bindings) binding.pImmutableSamplers = nullptr;
  set_layouts.add(bits_of(handle), std::move(layout));
}

void ProgramObjects::add(VkPipelineLayout handle, const VkPipelineLayoutCreateInfo& info) {
  layouts.add(bits_of(handle), describe_layout(handle, {info.pSetLayouts, info.setLayoutCount},
                                               {info.pPushConstantRanges, info.pushConstantRangeCount}));
}

void ProgramObjects::add(VkRenderPass handle, const VkRenderPassCreateInfo& info) {
  if (const auto* views = find_in_chain<VkRenderPassMultiviewCreateInfo>(
          info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO)) {
    for (const std::uint32_t mask : std::span(views->pViewMasks, views->subpassCount)) note_view_mask(mask);
  }
  render_passes.add(bits_of(handle), describe_render_pass(info));
}

void ProgramObjects::add(VkRenderPass handle, const VkRenderPassCreateInfo2& info) {
  for (const auto& subpass : std::span(info.pSubpasses, info.subpassCount)) note_view_mask(subpass.viewMask);
  render_passes.add(bits_of(handle), describe_render_pass(info));
}

void ProgramObjects::note_view_mask(std::uint32_t mask) {
  const auto views = static_cast<std::uint32_t>(std::popcount(mask));
  for (std::uint32_t most = most_views_; most < views && !most_views_.compare_exchange_weak(most, views);) {
  }
}

std::shared_ptr<Layout> ProgramObjects::describe_layout(
    VkPipelineLayout handle, std::span<const VkDescriptorSetLayout> sets,
    std::span<const VkPushConstantRange> push_constants) const {
  auto layout = std::make_shared<Layout>();
  layout->description = {.push_constants = {push_constants.begin(), push_constants.end()}, .handle = handle};
  for (VkDescriptorSetLayout set : sets) {
    const std::shared_ptr<const SetLayout>& known = layout->sets.emplace_back(set_layouts.find(bits_of(set)));
    layout->description.sets.push_back(known ? HostLayout::Set{set, known->bindings} : HostLayout::Set{});
  }
  return layout;
}

std::shared_ptr<ProgramPipeline> ProgramObjects::add_pipeline(std::shared_ptr<Recipe> recipe,
                                                              std::vector<ObjectKey> keys) {
  auto pipeline = std::make_shared<ProgramPipeline>();
  pipeline->recipe = std::move(recipe);
  pipeline->keys = std::move(keys);
  gather_linked_stages(*pipeline->recipe, *pipeline);
  std::ranges::stable_sort(pipeline->stages, {}, place_of_stage);
  if (pipeline->refusal.empty()) {
    auto handles = group_handles_of(next_, pipeline->keys.front(), pipeline->recipe->group_count);
    if (handles) pipeline->group_handles = std::move(*handles);
    if (!handles) pipeline->refusal = handles.error().front().message;
  }
  if (!pipeline->refusal.empty()) terminal_.note_once("a pipeline is not followed: " + pipeline->refusal);

  const std::lock_guard lock(mutex_);
  pipeline->id = ++last_id_;
  by_id_[pipeline->id] = pipeline;
  for (const ObjectKey key : pipeline->keys) by_key_[key] = pipeline;
  ++revision_;
  return pipeline;
}

bool ProgramObjects::remove_pipeline(ObjectKey key) {
  const std::shared_ptr<ProgramPipeline> pipeline = pipeline_with_key(key);
  if (!pipeline) return false;
  pipeline->is_destroyed = true;
  const std::lock_guard lock(mutex_);
  for (const ObjectKey each : pipeline->keys) by_key_.erase(each);
  by_id_.erase(pipeline->id);
  names_.erase(pipeline->id);
  ++revision_;
  return true;
}

void ProgramObjects::name(VkObjectType type, std::uint64_t handle, const std::string& name) {
  if (type == VK_OBJECT_TYPE_SHADER_MODULE) {
    // A new object, since other threads may be making pipelines of the old one.
    if (const auto module = shader_modules.find(handle)) {
      shader_modules.replace(handle, std::make_shared<ShaderModule>(ShaderModule{module->code, name}));
    }
    return;
  }
  if (type != VK_OBJECT_TYPE_PIPELINE && type != newer::shader_object_type) return;
  const auto pipeline =
      pipeline_with_key(type == VK_OBJECT_TYPE_PIPELINE ? key_of_pipeline(handle) : key_of_shader(handle));
  if (!pipeline) return;
  for (const ProgramStage& stage : pipeline->stages) {
    if (stage.module != nullptr) modules_.suggest_name(*stage.module, name);
  }
  const std::lock_guard lock(mutex_);
  names_[pipeline->id] = name;
}

std::shared_ptr<ProgramPipeline> ProgramObjects::pipeline_with_key(ObjectKey key) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find(key);
  return found != by_key_.end() ? found->second : nullptr;
}

std::shared_ptr<ProgramPipeline> ProgramObjects::pipeline_with_id(std::uint64_t id) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : nullptr;
}

std::vector<std::shared_ptr<ProgramPipeline>> ProgramObjects::pipelines() const {
  std::vector<std::shared_ptr<ProgramPipeline>> all;
  const std::lock_guard lock(mutex_);
  all.reserve(by_id_.size());
  for (const auto& [id, pipeline] : by_id_) all.push_back(pipeline);
  return all;
}

std::string ProgramObjects::name_of(const ProgramPipeline& pipeline) const {
  const std::lock_guard lock(mutex_);
  const auto found = names_.find(pipeline.id);
  return found != names_.end() ? found->second : "";
}

}  // namespace kiln::layer
