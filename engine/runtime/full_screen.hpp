#pragma once

#include <kiln/shader.hpp>

namespace kiln::runtime {

/// One triangle that covers the viewport. It gives (u, v, 0, 1) to each float scalar or vector that the
/// fragment shader reads, and has no other output, since the validation layer warns of any that goes unread.
[[nodiscard]] Shader full_screen_vertex_shader(const Reflection& fragment, bool is_opengl = false);

}  // namespace kiln::runtime
