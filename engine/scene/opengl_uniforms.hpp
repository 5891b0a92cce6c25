// The values that OpenGL-style shaders expect by name: glslViewer's and the Book of Shaders', GLSL Sandbox's,
// and the matrices of most tutorials. They are in OpenGL's conventions, with y up and depth from -1.
#pragma once

#include "engine/scene/builtin_uniforms.hpp"

namespace kiln::scene {

/// Nothing for a member that is not one of those. A matrix has 16 numbers, whatever its type.
[[nodiscard]] std::vector<double> opengl_value(const Member& member, const PassView& pass,
                                               const FrameInput& input, const Camera& camera);

[[nodiscard]] bool is_ssao_array(const Member& member);

/// u_ssaoSamples gets points within the half ball around +z, and u_ssaoNoise directions across z.
void fill_ssao_array(const Member& member, std::span<std::byte> bytes);

/// Whether moving the camera changes its value.
[[nodiscard]] bool is_of_opengl_camera(const Member& member);

}  // namespace kiln::scene
