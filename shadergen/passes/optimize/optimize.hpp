// The one optimizer recipe, which every command and the runtime use.
#pragma once

#include <vector>

#include <kiln/result.hpp>

#include "shadergen/spirv/module.hpp"

namespace kiln {

/// Takes a legalized module, and returns one that has yet to be legalized and validated. Floating-point
/// arithmetic stays as it was written. Unused inputs and bindings go; outputs and specialization constants
/// stay. Names and lines have no bearing on the code.
///
/// An invalid module is safe to pass: it gives an error, or words that the validator will judge.
[[nodiscard]] Result<std::vector<spirv::Word>> optimize(const spirv::Module& module);

}  // namespace kiln
