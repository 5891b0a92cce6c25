// What gets bound in place of one of the program's pipelines.
#pragma once

#include "engine/layer/pipelines/recipe.hpp"

namespace kiln::layer {

/// Other code for a stage.
struct StageOverride {
  std::vector<std::uint32_t> words;
  std::string entry_point;
  /// Without it, the stage is specialized as the program's is.
  std::optional<std::vector<VkSpecializationMapEntry>> constants;
  std::vector<std::byte> constant_data;
};

/// For each of a ProgramPipeline's stages. Those without one have the program's code.
using StageOverrides = std::vector<std::optional<StageOverride>>;

/// Those of the request's stages that are not originals.
[[nodiscard]] StageOverrides overrides_of(const PipelineRequest& request);

struct Replacement {
  /// For each of the pipeline's keys: a VkPipeline's or a VkShaderEXT's bits.
  std::vector<std::uint64_t> handles;
  StageOverrides overrides;
  /// Laid out as the program's pipeline has them.
  std::vector<std::byte> group_handles;
  /// What its objects need, and then the objects, which are destroyed first.
  std::shared_ptr<const void> basis;
  std::shared_ptr<const Recipe> recipe;
  std::vector<gpu::Owned<VkPipeline>> libraries;
  gpu::Owned<VkPipeline> pipeline;
  std::vector<gpu::Owned<newer::ShaderObject>> shaders;
};

/// Builds only those libraries again that have an overridden stage, or with `added_flags` any stage. Any
/// thread may call it.
[[nodiscard]] Result<std::shared_ptr<Replacement>> build_replacement(const Next& next,
                                                                     const ProgramPipeline& pipeline,
                                                                     StageOverrides overrides,
                                                                     VkPipelineCreateFlags added_flags = 0);

/// Empty, and no call of the driver, if there are no groups.
[[nodiscard]] Result<std::vector<std::byte>> group_handles_of(const Next& next, std::uint64_t pipeline,
                                                              std::uint32_t group_count);

[[nodiscard]] VkPhysicalDeviceRayTracingPipelinePropertiesKHR ray_tracing_properties(const Next& next);

}  // namespace kiln::layer
