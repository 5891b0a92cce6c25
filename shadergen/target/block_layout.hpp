// Which of Vulkan's layout rules the offsets and strides of a module's blocks rely on.
#pragma once

#include <string>
#include <vector>

#include "shadergen/spirv/index.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln {

/// What may be used beyond std140 for uniform blocks and std430 for the rest.
struct LayoutRules {
  bool relaxed = false;
  bool std430_uniforms = false;
  bool scalar = false;
};

/// What the device has enabled. Offline, what the Vulkan version gives, and scalar layout if opted in to.
[[nodiscard]] LayoutRules layout_rules(const Target& target);

struct LayoutNeed {
  /// The struct with the member that breaks the rules.
  spirv::Id structure = 0;
  /// "member 1, at offset 8, straddles a 16-byte boundary"
  std::string cause;
  /// What would allow it. Empty if nothing would.
  std::vector<Enable> enables;
};

/// One entry for each block that `rules` do not allow. The weakest addition that allows it is named, and
/// additions that the target's device has enabled are preferred.
[[nodiscard]] std::vector<LayoutNeed> find_layout_needs(const spirv::Index& index, LayoutRules rules,
                                                        const Target& target);

}  // namespace kiln
