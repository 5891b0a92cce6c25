// Runs Shadertoy's dialect, GLSL ES 3.00 as WebGL 2 has it, through a compiler that only makes SPIR-V from
// later versions. The source is preprocessed as ES 3.00, edited without moving a line, and compiled as 4.60.
#pragma once

#include <optional>

#include "shadergen/frontends/glsl/preprocessor.hpp"

namespace kiln::glsl {

inline constexpr std::string_view toy_defines = "#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 1\n#endif\n";

/// Short shaders make mainImage a macro, which the site's `main` expands.
inline constexpr std::string_view toy_macro_entry = R"(#ifdef mainImage
void kiln_macro(out vec4 kiln_out, vec2 kiln_in) { mainImage(kiln_out, kiln_in); }
#undef mainImage
void mainImage(out vec4 kiln_out, vec2 kiln_in) { kiln_macro(kiln_out, kiln_in); }
#endif
)";

/// The module has Shadertoy's uniforms in a block at set 0, binding 0, and iChannel0 to 3 at bindings 1 to 4.
[[nodiscard]] Result<TokenStream> read_shadertoy(const Input& input);

/// Code that is copied from the site does not say which channels are cube maps, but compiles only if they
/// are. This tries each choice for a stream that has failed with `errors`.
[[nodiscard]] std::optional<Draft> translate_with_cubes(const TokenStream& stream, const Diagnostics& errors,
                                                        Unreachable unreachable);

}  // namespace kiln::glsl
