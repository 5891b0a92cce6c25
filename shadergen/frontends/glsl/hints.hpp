// Reads what comments say of parameters:
//
//   float speed;  // How fast it turns. @range(0, 4) @default(1)
#pragma once

#include <functional>

#include "shadergen/frontends/glsl/glslang.hpp"

namespace kiln::glsl {

/// Preprocesses as the compile did, in its dialect.
using Preprocessor = std::function<Result<std::string>(const Input&)>;

/// Fills the hints from the tags in comments on a uniform block's members, or right above them. A malformed
/// or misspelt tag gets a warning. The input is the user's own text, and must have compiled.
void read_hints(const Input& input, const Preprocessor& preprocessor, Draft& draft);

}  // namespace kiln::glsl
