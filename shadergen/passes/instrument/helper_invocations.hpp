// Lavapipe gives a helper invocation 0 for each load from a storage buffer or an address. A twin's
// derivatives, and so its mip levels, would then be wrong along the edges of every triangle.
#pragma once

#include "shadergen/spirv/rewriter.hpp"

namespace kiln::instrument {

/// Whether any instruction reads from the other invocations of a quad.
[[nodiscard]] bool reads_across_quads(const spirv::Module& module);

/// Adds a function for fragment shaders, from a uint to a uint. Called in uniform control flow with one
/// value, or 0 in its place, it returns that value to the whole quad.
[[nodiscard]] spirv::Id add_quad_broadcast(spirv::Rewriter& rewriter);

}  // namespace kiln::instrument
