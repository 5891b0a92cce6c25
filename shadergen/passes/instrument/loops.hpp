// The structured loops of a function, and what it takes to give one another exit.
#pragma once

#include <unordered_set>
#include <vector>

#include "shadergen/spirv/index.hpp"

namespace kiln::instrument {

struct Loop {
  const spirv::Function* function = nullptr;
  const spirv::Block* header = nullptr;
  const spirv::Block* merge = nullptr;
  /// The block that branches back to the header.
  const spirv::Block* latch = nullptr;
  /// Those that can be reached from the header before the merge.
  std::unordered_set<spirv::Id> labels;
};

/// In the order of their headers, so outer before inner. Loops that can never repeat are left out.
[[nodiscard]] std::vector<Loop> find_loops(const spirv::Index& index);

[[nodiscard]] bool branches_to(const spirv::Index& index, const spirv::Block& block, spirv::Id label);

/// A block's first instruction that is neither its label, an OpPhi nor a line.
[[nodiscard]] spirv::Instruction first_after_phis(const spirv::Block& block);

/// Makes it legal to branch from any loop's latch to its merge. Such an edge would bypass values that are
/// computed on the way to a break and used after the loop, so these are routed through an OpPhi, or made
/// again. Fails with "instrument-unsupported" for a variable pointer, which allows neither.
[[nodiscard]] Result<void> route_escaping_values(spirv::Module& module);

}  // namespace kiln::instrument
