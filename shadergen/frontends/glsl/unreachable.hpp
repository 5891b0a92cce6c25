// Spares glslang the functions and the plain variables that the entry point never reaches, which are most of
// a large shader. They matter only for their errors and warnings.
#pragma once

#include "shadergen/frontends/glsl/glslang.hpp"

namespace kiln::glsl {

/// Gives the diagnostics that `translate` gives for all the tokens, and its module less unused variables.
/// With `checked_later`, a success leaves the diagnostics of unreachable code to the draft's
/// `check_unreachable`. The process remembers the declarations that have passed, and does not check them
/// again. Neither that nor `unreachable` bears on the module.
[[nodiscard]] Result<Draft> translate_reachable(const std::shared_ptr<const TokenStream>& stream,
                                                Unreachable unreachable);

/// For an editor's first answer: what glslang says of the declarations that have not passed yet, with those
/// that they need. It makes no module, and may word an error otherwise than the whole shader's compile does.
[[nodiscard]] Diagnostics check_changes(const TokenStream& stream);

/// The declarations that `check_unreachable` would give glslang now.
[[nodiscard]] Tokens unchecked_tokens(const TokenStream& stream);

}  // namespace kiln::glsl
