// Rules that look at one instruction and at what its operands are made of. Each returns a value that can
// stand for the node, or 0. It may also rewrite the node into a simpler one with the same result.
#pragma once

#include "shadergen/passes/optimize/function.hpp"

namespace kiln::ssa {

/// Operations on constant scalars and vectors.
Id fold_constants(Function& function, const Node& node);

/// Identities such as `i + 0`, `b && true` and `x * 1.0`. None changes a bit of a float.
Id fold_identities(Function& function, Node& node);

/// Extracts, inserts, shuffles, constructs and access chains.
Id fold_composites(Function& function, Id id, Node& node);

}  // namespace kiln::ssa
