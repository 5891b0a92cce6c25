// Vulkan gives a whole array one binding, within a set. OpenGL has no sets, and there and in Direct3D each
// element takes a number. These renumber a compiler's resources so that no two overlap.
#pragma once

#include <kiln/reflection.hpp>

namespace spirv_cross {
class Compiler;
}

namespace kiln {

/// Call it once images and samplers have been combined.
void assign_opengl_bindings(spirv_cross::Compiler& compiler, const Reflection& reflection);

/// Fails with "cross-compile" if an unsized array leaves no register for what follows it.
[[nodiscard]] Result<void> assign_hlsl_registers(spirv_cross::Compiler& compiler,
                                                 const Reflection& reflection);

}  // namespace kiln
