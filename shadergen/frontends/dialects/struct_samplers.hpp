// OpenGL lets a uniform's struct hold samplers, and Vulkan does not.
#pragma once

#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// Makes each such member a uniform of its own, whose name in the module is as in "material.diffuse". A use
/// that does not start from the uniform's name is refused.
[[nodiscard]] Result<void> split_struct_samplers(TokenStream& stream);

}  // namespace kiln::glsl
