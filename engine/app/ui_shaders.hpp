#pragma once

#include <kiln/shader.hpp>

namespace kiln::app {

/// Takes ImDrawVert's position, uv and colour at locations 0 to 2, and a vec2 of push constants that scales
/// positions to the range 0 to 2.
[[nodiscard]] Result<Shader> ui_vertex_shader(const Target& target);

/// Takes the font at set 0, binding 0.
[[nodiscard]] Result<Shader> ui_fragment_shader(const Target& target);
/// Shows `RawTexels`, and their NaNs in magenta.
[[nodiscard]] Result<Shader> ui_texels_shader(const Target& target);

}  // namespace kiln::app
