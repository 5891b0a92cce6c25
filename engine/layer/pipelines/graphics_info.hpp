// Vulkan ignores much of a VkGraphicsPipelineCreateInfo, and programs leave garbage there.
#pragma once

#include "engine/layer/pipelines/recipe.hpp"

namespace kiln::layer {

/// The flags of any kind of pipeline.
template <class Info>
[[nodiscard]] VkFlags64 flags_of(const Info& info) {
  const auto* wide = find_in_chain<newer::PipelineFlags>(info.pNext, newer::PipelineFlags::structure_type);
  return wide != nullptr ? wide->flags : info.flags;
}

/// Which parts of a pipeline the info defines, beyond those of its libraries.
[[nodiscard]] VkGraphicsPipelineLibraryFlagsEXT parts_of(const VkGraphicsPipelineCreateInfo& info);

struct PrunedGraphicsInfo {
  /// What is ignored is null.
  VkGraphicsPipelineCreateInfo info{};
  /// For CopyRules.
  std::vector<VkDynamicState> dynamic_state;
  /// Rasterization is off for good.
  bool discards_primitives = false;
};

/// `recipe` has its render pass and its libraries.
[[nodiscard]] PrunedGraphicsInfo prune(const VkGraphicsPipelineCreateInfo& whole, const Recipe& recipe);

}  // namespace kiln::layer
