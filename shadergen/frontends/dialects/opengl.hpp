// Runs GLSL as OpenGL, OpenGL ES and WebGL have it. The source is preprocessed as its own version, edited
// without moving a line, and compiled as 4.60 for Vulkan. docs/opengl.md is the manual.
#pragma once

#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// Takes a stream that was preprocessed as Dialect::opengl. `version` is its number, or 100.
[[nodiscard]] Result<TokenStream> rewrite_opengl(TokenStream stream, int version);

}  // namespace kiln::glsl
