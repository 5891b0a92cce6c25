// Runs Shadertoy's dialect, GLSL ES 3.00 as WebGL 2 has it, through a compiler that only makes SPIR-V from
// later versions. The source is preprocessed as ES 3.00, edited without moving a line, and compiled as 4.60.
#pragma once

#include <optional>

#include "shadergen/frontends/glsl/preprocessor.hpp"

namespace kiln::glsl {

/// The module has Shadertoy's uniforms in a block at set 0, binding 0, and iChannel0 to 3 at bindings 1 to 4.
[[nodiscard]] Result<TokenStream> read_shadertoy(const Input& input);

/// Code that is copied from the site does not say which channels are cube maps, but compiles only if they
/// are. This tries each choice for a stream that has failed with `errors`.
[[nodiscard]] std::optional<Draft> translate_with_cubes(const TokenStream& stream, const Diagnostics& errors,
                                                        Unreachable unreachable);

}  // namespace kiln::glsl
