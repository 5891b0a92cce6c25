#pragma once

#include "shadergen/passes/optimize/function.hpp"

namespace kiln::ssa {

/// If a block always goes the same way, and the structure can do without the others, leaves it only that
/// target. The caller then owes a call of analyze_control_flow.
bool fold_branch(Function& function, Label label);

}  // namespace kiln::ssa
