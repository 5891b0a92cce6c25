// Takes recipes from the program's create infos, while those and all that they name still exist.
#pragma once

#include "engine/layer/pipelines/program_objects.hpp"

namespace kiln::layer {

/// What cannot be followed gets a recipe too, with a refusal.
[[nodiscard]] std::shared_ptr<Recipe> make_recipe(ProgramObjects& objects,
                                                  const VkGraphicsPipelineCreateInfo& info);
[[nodiscard]] std::shared_ptr<Recipe> make_recipe(ProgramObjects& objects,
                                                  const VkComputePipelineCreateInfo& info);
[[nodiscard]] std::shared_ptr<Recipe> make_recipe(ProgramObjects& objects,
                                                  const VkRayTracingPipelineCreateInfoKHR& info);
/// One shader object, or all those that are linked.
[[nodiscard]] std::shared_ptr<Recipe> make_recipe(ProgramObjects& objects,
                                                  std::span<const newer::ShaderCreateInfo> infos);

}  // namespace kiln::layer
