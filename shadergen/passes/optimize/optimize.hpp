// The one optimizer recipe, which every command and the runtime use.
#pragma once

#include <vector>

#include <kiln/result.hpp>
#include <kiln/target.hpp>

#include "shadergen/spirv/instruction.hpp"

namespace kiln {

/// Takes a valid module, and returns one that has yet to be legalized and validated. Floating-point
/// arithmetic stays as it was written. Unused bindings go, and specialization constants stay. Names and lines
/// have no bearing on the code.
[[nodiscard]] Result<std::vector<spirv::Word>> optimize(spirv::Words words, const Target& target);

}  // namespace kiln
