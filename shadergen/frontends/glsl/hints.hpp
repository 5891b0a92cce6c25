// Reads what comments say of parameters:
//
//   float speed;  // How fast it turns. @range(0, 4) @default(1)
#pragma once

#include "shadergen/frontends/glsl/glslang.hpp"

namespace kiln::glsl {

/// A comment counts if it has one of @range, @default, @colour, @color and @toggle, and ends the line of a
/// uniform block's member or stands alone on the line before it. A malformed one gets a warning. The input
/// must have compiled.
void read_hints(const Input& input, std::vector<ParameterHint>& hints, Diagnostics& warnings);

}  // namespace kiln::glsl
