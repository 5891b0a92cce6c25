// WebGL zeroes a variable each time its declaration is reached. SPIR-V no longer says where that was, so the
// zeroing is written into the source.
#pragma once

#include "shadergen/frontends/dialects/globals.hpp"

namespace kiln::glsl {

/// Plain globals, locals, `out` parameters, and the result of a function that runs off its end.
void zero_variables(EditedSource& source, std::span<const Global> globals);

}  // namespace kiln::glsl
