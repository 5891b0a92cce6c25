// glslang compiles `&&` and `||` to branches even between specialization constants. It puts those wherever
// the constant is first met, which may be in dead code or outside every function, and the value is then lost.
// `?:` means the same, and glslang makes a constant of that.
#pragma once

#include <optional>

#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// Spells `a && b` as `(a ? b : false)`, and `a || b` as `(a ? true : b)`, in what may be a constant
/// expression. Nothing if the shader has no such expression, or no specialization constant.
[[nodiscard]] std::optional<TokenStream> with_constant_logic_as_choices(const TokenStream& stream);

}  // namespace kiln::glsl
