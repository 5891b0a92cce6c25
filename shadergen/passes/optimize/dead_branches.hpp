#pragma once

#include "shadergen/passes/optimize/function.hpp"

namespace kiln::ssa {

/// Where a conditional branch or a switch on a constant leads, or `no_label` for any other terminator.
[[nodiscard]] Label constant_target(const Function& function, const Block& block);

/// If a block always goes the same way, and the structure can do without the others, leaves it only that
/// target. The caller then owes a call of analyze_control_flow.
bool fold_branch(Function& function, Label label);

}  // namespace kiln::ssa
