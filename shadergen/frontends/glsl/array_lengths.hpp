// glslang computes `table[N]` in a function even where it is an array's length, so the array's type comes
// before its length. `legalize` makes a constant of such a value, but takes no module with such a type.
#pragma once

#include <vector>

#include "shadergen/spirv/module.hpp"

namespace kiln::glsl {

/// Puts a constant between each array and a length that a function computes.
void declare_array_lengths_first(std::vector<spirv::Word>& words);

}  // namespace kiln::glsl
