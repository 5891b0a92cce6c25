// Vulkan has no subroutines, but a choice between calls does the same.
#pragma once

#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// Makes each subroutine uniform an int, which counts the functions of its type in their order. A call
/// through it goes to a function that is named like the type.
void lower_subroutines(TokenStream& stream);

}  // namespace kiln::glsl
