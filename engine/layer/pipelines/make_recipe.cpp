#include "engine/layer/pipelines/make_recipe.hpp"

#include <algorithm>
#include <cstring>

#include <kiln/pipeline_layout.hpp>

#include "engine/layer/pipelines/graphics_info.hpp"

namespace kiln::layer {
namespace {

/// These give the program's code, or take answers for it.
constexpr std::array not_for_replacements{
    VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
    VK_STRUCTURE_TYPE_SHADER_MODULE_VALIDATION_CACHE_CREATE_INFO_EXT,
    VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT,
    VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, newer::pipeline_binary_info_type};

constexpr const char* bound_by_device = "the device binds it, in generated commands";

std::optional<Stage> stage_with_flag(VkShaderStageFlags flag) {
  for (int number = 0; number <= static_cast<int>(Stage::callable); ++number) {
    if (stage_flag(static_cast<Stage>(number)) == flag) return static_cast<Stage>(number);
  }
  return std::nullopt;
}

std::map<std::uint32_t, std::uint64_t> constants_of(const VkSpecializationInfo* info) {
  std::map<std::uint32_t, std::uint64_t> values;
  if (info == nullptr) return values;
  for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
    if (entry.size > sizeof(std::uint64_t) || entry.offset + entry.size > info->dataSize) continue;
    std::memcpy(&values[entry.constantID], static_cast<const std::byte*>(info->pData) + entry.offset,
                entry.size);
  }
  return values;
}

class RecipeMaker {
 public:
  explicit RecipeMaker(ProgramObjects& objects) : objects_(objects) {}

  void refuse(std::string cause) const {
    if (recipe->refusal.empty()) recipe->refusal = std::move(cause);
  }

  /// What every kind of pipeline has.
  template <class Info>
  void add_common(const Info& info, const VkPipelineLibraryCreateInfoKHR* linked) {
    if ((flags_of(info) &
         (VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV | newer::PipelineFlags::indirect_bindable)) != 0)
      refuse(bound_by_device);
    recipe->layout = objects_.layouts.find(bits_of(info.layout));
    for (std::uint32_t at = 0; linked != nullptr && at < linked->libraryCount; ++at) {
      const std::shared_ptr<const Recipe> library = objects_.libraries.find(bits_of(linked->pLibraries[at]));
      if (!library) return refuse("Kiln does not know one of its libraries");
      recipe->libraries.push_back(library);
      recipe->group_count += library->group_count;
      if (!recipe->layout) recipe->layout = library->layout;
      if (library->vertex_input != nullptr) recipe->vertex_input = library->vertex_input;
    }
    const bool needs_layout =
        (flags_of(info) & (newer::PipelineFlags::descriptor_heap | VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)) == 0;
    if (needs_layout && !recipe->layout) refuse("Kiln does not know its layout");
  }

  void add_stages(std::span<const VkPipelineShaderStageCreateInfo> stages) {
    for (const VkPipelineShaderStageCreateInfo& stage : stages) {
      ShaderModule module;
      if (const auto known = objects_.shader_modules.find(bits_of(stage.module))) {
        module = *known;
      } else if (const auto* inlined = find_in_chain<VkShaderModuleCreateInfo>(
                     stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)) {
        module.code = std::make_shared<const ModuleCode>(inlined->pCode, inlined->codeSize);
      } else {
        refuse("it was made from a module identifier or a binary, which hold no SPIR-V");
      }
      add_stage(stage, module);
    }
  }

  /// `info` is a pipeline's stage, or a shader object's.
  template <class Info>
  void add_stage(const Info& info, ShaderModule module) {
    const std::optional<Stage> stage = stage_with_flag(info.stage);
    if (!stage) return refuse("Kiln does not know one of its kinds of stage");
    ProgramStage& added = recipe->stages.emplace_back(ProgramStage{*stage});
    if (!module.code) return;
    added.module = &objects_.modules().find_or_add(std::move(module.code), *stage, info.pName);
    added.specialization = constants_of(info.pSpecializationInfo);
    const auto* named = find_in_chain<VkDebugUtilsObjectNameInfoEXT>(
        info.pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    if (named != nullptr && named->pObjectName != nullptr) module.name = named->pObjectName;
    objects_.modules().suggest_name(*added.module, module.name);
  }

  /// Null if it is refused.
  template <class Info>
  const Info* copy(const Info& info, std::span<const VkDynamicState> dynamic_state = {}) {
    const Result<Info*> copied = recipe->copies.copy(info, {not_for_replacements, dynamic_state});
    if (!copied) refuse(copied.error().front().message);
    return copied.value_or(nullptr);
  }

  const std::shared_ptr<Recipe> recipe = std::make_shared<Recipe>();

 private:
  ProgramObjects& objects_;
};

}  // namespace

std::shared_ptr<Recipe> make_recipe(ProgramObjects& objects, const VkGraphicsPipelineCreateInfo& info) {
  RecipeMaker maker(objects);
  Recipe& recipe = *maker.recipe;
  maker.add_common(info, find_in_chain<VkPipelineLibraryCreateInfoKHR>(
                             info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR));
  recipe.render_pass = objects.render_passes.find(bits_of(info.renderPass));
  const bool reads_render_pass =
      (parts_of(info) & ~VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT) != 0;
  if (reads_render_pass && info.renderPass != VK_NULL_HANDLE && !recipe.render_pass)
    maker.refuse("Kiln does not know its render pass");
  if (const auto* rendering = find_in_chain<VkPipelineRenderingCreateInfo>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO))
    objects.note_view_mask(rendering->viewMask);

  const PrunedGraphicsInfo pruned = prune(info, recipe);
  recipe.discards_primitives = pruned.discards_primitives;
  maker.add_stages({pruned.info.pStages, pruned.info.stageCount});
  if (const auto* copied = maker.copy(pruned.info, pruned.dynamic_state)) {
    recipe.info = copied;
    if (copied->pVertexInputState != nullptr) recipe.vertex_input = copied->pVertexInputState;
  }
  return maker.recipe;
}

std::shared_ptr<Recipe> make_recipe(ProgramObjects& objects, const VkComputePipelineCreateInfo& info) {
  RecipeMaker maker(objects);
  maker.add_common(info, nullptr);
  maker.add_stages({&info.stage, 1});
  if (const auto* copied = maker.copy(info)) maker.recipe->info = copied;
  return maker.recipe;
}

std::shared_ptr<Recipe> make_recipe(ProgramObjects& objects, const VkRayTracingPipelineCreateInfoKHR& info) {
  RecipeMaker maker(objects);
  maker.recipe->group_count = info.groupCount;
  maker.add_common(info, info.pLibraryInfo);
  maker.add_stages({info.pStages, info.stageCount});
  if (const auto* copied = maker.copy(info)) maker.recipe->info = copied;
  return maker.recipe;
}

std::shared_ptr<Recipe> make_recipe(ProgramObjects& objects, std::span<const newer::ShaderCreateInfo> infos) {
  using Info = newer::ShaderCreateInfo;
  RecipeMaker maker(objects);
  Recipe::ShaderInfos copies;
  for (Info info : infos) {
    ShaderModule module;
    if (info.codeType == Info::spirv)
      module.code = std::make_shared<const ModuleCode>(info.pCode, info.codeSize);
    if (!module.code) maker.refuse("the shader object was made from a binary, which holds no SPIR-V");
    if ((info.flags & Info::indirect_bindable) != 0) maker.refuse(bound_by_device);
    maker.add_stage(info, std::move(module));
    if ((info.flags & Info::descriptor_heap) == 0) {
      maker.recipe->layout = objects.describe_layout(VK_NULL_HANDLE, {info.pSetLayouts, info.setLayoutCount},
                                                     {info.pPushConstantRanges, info.pushConstantRangeCount});
    }
    info.codeSize = 0;
    copies.push_back(maker.copy(info));
  }
  if (maker.recipe->refusal.empty()) maker.recipe->info = std::move(copies);
  return maker.recipe;
}

}  // namespace kiln::layer
