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

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// The relaxed layout's ban: a vector of up to 16 bytes lies within a 16-byte run, and a longer one starts
/// one.
constexpr bool straddles(std::uint64_t offset, std::uint64_t size) {
  return offset % 16 != 0 && offset % 16 + size > 16;
}

struct LayoutFault {
  /// The struct with the member that breaks the rules.
  spirv::Id structure = 0;
  /// The indices of the members and elements that lead from the block to the part at fault.
  std::vector<spirv::Word> path;
  /// "is at offset 8", or "has stride 12".
  std::string symptom;
  /// "member 1, at offset 8, straddles a 16-byte boundary"
  std::string cause;
};

/// The first way in which a block breaks `rules`. Unlike the validator, it judges a runtime array's later
/// elements too.
[[nodiscard]] std::optional<LayoutFault> find_layout_fault(const spirv::Index& index, spirv::Id block,
                                                           LayoutRules rules, bool uniform);

struct LayoutNeed : LayoutFault {
  /// What would allow it. Empty if nothing would.
  std::vector<Enable> enables;
};

/// One entry for each block that `rules` do not allow. The weakest addition that allows it is named, and
/// additions that the target's device has enabled are preferred.
[[nodiscard]] std::vector<LayoutNeed> find_layout_needs(const spirv::Index& index, LayoutRules rules,
                                                        const Target& target);

}  // namespace kiln
