#pragma once

#include "shadergen/passes/optimize/function.hpp"

namespace kiln::ssa {

/// Every pass that changes a branch ends with this. It drops the blocks that cannot be reached, and puts the
/// rest in structured order: `entry` first, only back edges leading backwards, and each construct in one run
/// from its header up to its merge block. An OpPhi loses the value of an edge that has gone, and gains an
/// OpUndef for a new one. Last, it fills in what Block says about predecessors, constructs and dominators.
void analyze_control_flow(Function& function, Label entry = 0);

/// The blocks in a preorder walk of the dominator tree.
[[nodiscard]] std::vector<Label> dominator_preorder(const Function& function);

/// Has each OpPhi take from `successor[label]` what it took from `label`.
void rename_phi_parents(const Function& function, std::span<const Label> successor);

}  // namespace kiln::ssa
