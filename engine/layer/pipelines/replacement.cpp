#include "engine/layer/pipelines/replacement.hpp"

#include <algorithm>
#include <bit>
#include <deque>

#include "engine/gpu/objects.hpp"

namespace kiln::layer {
namespace {

/// These are about how the program's own pipeline came to be.
constexpr VkFlags64 flags_of_the_original =
    VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
    VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT |
    VK_PIPELINE_CREATE_RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY_BIT_KHR |
    newer::PipelineFlags::capture_data;

class Rebuilder {
 public:
  Rebuilder(const Next& next, const ProgramPipeline& pipeline, Replacement& made,
            VkPipelineCreateFlags added_flags)
      : next_(next), pipeline_(pipeline), made_(made), added_flags_(added_flags) {}

  Result<void> run() {
    const Recipe& recipe = *pipeline_.recipe;
    if (const auto* infos = std::get_if<Recipe::ShaderInfos>(&recipe.info))
      return build_shaders(recipe, *infos);
    KILN_TRY(made_.pipeline, build(recipe));
    made_.handles = {bits_of(*made_.pipeline)};
    KILN_TRY(made_.group_handles, group_handles_of(next_, made_.handles.front(), recipe.group_count));
    return {};
  }

 private:
  using Pipeline = gpu::Owned<VkPipeline>;

  [[nodiscard]] const StageOverride* override_of(const Recipe& recipe, std::size_t index) const {
    for (std::size_t at = 0; at < pipeline_.stages.size(); ++at) {
      const ProgramPipeline::LinkedStage& stage = pipeline_.stages[at];
      if (stage.recipe == &recipe && stage.index == index && made_.overrides[at])
        return &*made_.overrides[at];
    }
    return nullptr;
  }

  [[nodiscard]] bool must_rebuild(const Recipe& recipe) const {
    for (std::size_t at = 0; at < recipe.stages.size(); ++at) {
      if (added_flags_ != 0 || override_of(recipe, at) != nullptr) return true;
    }
    return std::ranges::any_of(recipe.libraries, [&](const auto& library) { return must_rebuild(*library); });
  }

  /// Gives a stage's or a shader object's info its entry point and constants, and returns its code.
  template <class Info>
  std::span<const std::uint32_t> choose_code(const Recipe& recipe, std::size_t index, Info& info) {
    const StageOverride* other = override_of(recipe, index);
    if (other == nullptr) return recipe.stages[index].module->code->words;
    info.pName = other->entry_point.c_str();
    if (other->constants) {
      info.pSpecializationInfo = &constants_.emplace_back(
          VkSpecializationInfo{gpu::count(*other->constants), other->constants->data(),
                               other->constant_data.size(), other->constant_data.data()});
    }
    return other->words;
  }

  template <class Info>
  Result<void> complete(const Recipe& recipe, Info& info, const VkPipelineShaderStageCreateInfo* stages,
                        const VkPipelineLibraryCreateInfoKHR* linked) {
    info.flags = (info.flags & ~static_cast<VkFlags>(flags_of_the_original)) | added_flags_;
    if (const auto* wide =
            find_in_chain<newer::PipelineFlags>(info.pNext, newer::PipelineFlags::structure_type))
      writable(wide)->flags = (wide->flags & ~flags_of_the_original) | added_flags_;
    info.basePipelineHandle = VK_NULL_HANDLE;
    info.basePipelineIndex = -1;

    for (std::size_t at = 0; at < recipe.stages.size(); ++at) {
      VkPipelineShaderStageCreateInfo& stage = writable(stages)[at];
      KILN_TRY(modules_.emplace_back(), gpu::create_shader_module(next_, choose_code(recipe, at, stage)));
      stage.module = *modules_.back();
    }
    for (std::size_t at = 0; at < recipe.libraries.size(); ++at) {
      if (!must_rebuild(*recipe.libraries[at])) continue;
      KILN_TRY(Pipeline library, build(*recipe.libraries[at]));
      writable(linked->pLibraries)[at] = *made_.libraries.emplace_back(std::move(library));
    }
    return {};
  }

  Result<Pipeline> build(const Recipe& recipe) {
    Result<VkPipeline> handle;
    if (const auto* graphics = std::get_if<const VkGraphicsPipelineCreateInfo*>(&recipe.info)) {
      handle = create(recipe, **graphics);
    } else if (const auto* compute = std::get_if<const VkComputePipelineCreateInfo*>(&recipe.info)) {
      handle = create(recipe, **compute);
    } else {
      handle = create(recipe, *std::get<const VkRayTracingPipelineCreateInfoKHR*>(recipe.info));
    }
    if (!handle) return errors_of(handle);
    return Pipeline(next_.device, *handle, next_.DestroyPipeline);
  }

  Result<VkPipeline> create(const Recipe& recipe, const VkGraphicsPipelineCreateInfo& kept) {
    KILN_TRY(VkGraphicsPipelineCreateInfo* const info, copies_.copy(kept));
    KILN_CHECK(complete(recipe, *info, info->pStages,
                        find_in_chain<VkPipelineLibraryCreateInfoKHR>(
                            info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR)));
    return gpu::create_pipeline(next_, *info);
  }

  Result<VkPipeline> create(const Recipe& recipe, const VkComputePipelineCreateInfo& kept) {
    KILN_TRY(VkComputePipelineCreateInfo* const info, copies_.copy(kept));
    KILN_CHECK(complete(recipe, *info, &info->stage, nullptr));
    return gpu::create_pipeline(next_, *info);
  }

  Result<VkPipeline> create(const Recipe& recipe, const VkRayTracingPipelineCreateInfoKHR& kept) {
    KILN_TRY(VkRayTracingPipelineCreateInfoKHR* const info, copies_.copy(kept));
    KILN_CHECK(complete(recipe, *info, info->pStages, info->pLibraryInfo));
    for (auto& group : std::span(writable(info->pGroups), info->groupCount))
      group.pShaderGroupCaptureReplayHandle = nullptr;
    // The stack size is its only dynamic state, and the program has worked that out for other code.
    info->pDynamicState = nullptr;
    VkPipeline handle = VK_NULL_HANDLE;
    KILN_CHECK(gpu::check(next_.CreateRayTracingPipelinesKHR(next_.device, {}, {}, 1, info, nullptr, &handle),
                          "create a pipeline"));
    return handle;
  }

  Result<void> build_shaders(const Recipe& recipe, const Recipe::ShaderInfos& kept) {
    std::vector<newer::ShaderCreateInfo> infos;
    for (std::size_t at = 0; at < kept.size(); ++at) {
      newer::ShaderCreateInfo& info = infos.emplace_back(*kept[at]);
      const std::span<const std::uint32_t> code = choose_code(recipe, at, info);
      info.codeSize = code.size_bytes();
      info.pCode = code.data();
    }
    std::vector<newer::ShaderObject> shaders(infos.size());
    const VkResult result =
        next_.CreateShadersEXT(next_.device, gpu::count(infos), infos.data(), nullptr, shaders.data());
    for (const newer::ShaderObject shader : shaders) {
      made_.shaders.emplace_back(next_.device, shader, next_.DestroyShaderEXT);
      made_.handles.push_back(bits_of(shader));
    }
    return gpu::check(result, "create a shader object");
  }

  const Next& next_;
  const ProgramPipeline& pipeline_;
  Replacement& made_;
  VkPipelineCreateFlags added_flags_;
  DeepCopies copies_;
  std::vector<gpu::Owned<VkShaderModule>> modules_;
  std::deque<VkSpecializationInfo> constants_;
};

}  // namespace

StageOverrides overrides_of(const PipelineRequest& request) {
  StageOverrides overrides(request.stages.size());
  for (std::size_t at = 0; at < overrides.size(); ++at) {
    const VkPipelineShaderStageCreateInfo& stage = request.stages[at];
    if (stage.module == VK_NULL_HANDLE) continue;
    const VkSpecializationInfo given =
        stage.pSpecializationInfo != nullptr ? *stage.pSpecializationInfo : VkSpecializationInfo{};
    const auto* data = static_cast<const std::byte*>(given.pData);
    overrides[at] = {.words = {request.code[at].begin(), request.code[at].end()},
                     .entry_point = stage.pName,
                     .constants = std::vector(given.pMapEntries, given.pMapEntries + given.mapEntryCount),
                     .constant_data = {data, data + given.dataSize}};
  }
  return overrides;
}

Result<std::shared_ptr<Replacement>> build_replacement(const Next& next, const ProgramPipeline& pipeline,
                                                       StageOverrides overrides,
                                                       VkPipelineCreateFlags added_flags) {
  auto made = std::make_shared<Replacement>();
  made->overrides = std::move(overrides);
  made->recipe = pipeline.recipe;
  KILN_CHECK(Rebuilder(next, pipeline, *made, added_flags).run());
  return made;
}

Result<std::vector<std::byte>> group_handles_of(const Next& next, std::uint64_t pipeline,
                                                std::uint32_t group_count) {
  if (group_count == 0) return {};
  std::vector<std::byte> handles(std::size_t{group_count} *
                                 ray_tracing_properties(next).shaderGroupHandleSize);
  KILN_CHECK(
      gpu::check(next.GetRayTracingShaderGroupHandlesKHR(next.device, std::bit_cast<VkPipeline>(pipeline), 0,
                                                         group_count, handles.size(), handles.data()),
                 "read the handles of shader groups"));
  return handles;
}

VkPhysicalDeviceRayTracingPipelinePropertiesKHR ray_tracing_properties(const Next& next) {
  VkPhysicalDeviceRayTracingPipelinePropertiesKHR properties{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
  VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                    .pNext = &properties};
  next.GetPhysicalDeviceProperties2(next.physical_device, &chain);
  return properties;
}

}  // namespace kiln::layer
