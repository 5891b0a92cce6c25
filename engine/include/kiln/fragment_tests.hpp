// The part of a graphics pipeline's state that decides which fragments a pixel keeps.
#pragma once

#include <cstdint>
#include <optional>

#include <vulkan/vulkan_core.h>

namespace kiln {

struct FragmentTests {
  /// ALWAYS without a depth test.
  VkCompareOp depth_compare = VK_COMPARE_OP_ALWAYS;
  bool writes_depth = false;
  /// Of the stencil, or of depth bounds.
  bool has_other_tests = false;
  bool alpha_to_coverage = false;
  bool blends = false;
  std::uint32_t samples = 1;
};

/// Absent if any of it is dynamic, or is a library's. State that Vulkan would ignore must be null or valid.
[[nodiscard]] std::optional<FragmentTests> fragment_tests_of(const VkGraphicsPipelineCreateInfo& info);

}  // namespace kiln
