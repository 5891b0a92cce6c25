// Spares glslang the functions that the entry point never reaches, which are most of a large shader. glslang
// would leave them out of the module anyway, so they matter only for their errors and warnings.
#pragma once

#include "shadergen/frontends/glsl/glslang.hpp"

namespace kiln::glsl {

/// Gives the module and the diagnostics that `translate` gives for all the tokens. With `checked_later`, a
/// success leaves those of unreachable functions to the draft's `check_unreachable`. Either way, the process
/// remembers the functions that have passed, and does not check them again.
[[nodiscard]] Result<Draft> translate_reachable(const std::shared_ptr<const TokenStream>& stream,
                                                Unreachable unreachable);

/// What a check would give glslang now: all that bears on the module, and the functions that have not passed.
[[nodiscard]] Tokens unchecked_tokens(const TokenStream& stream);

}  // namespace kiln::glsl
