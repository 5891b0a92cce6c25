#version 460
#include "scene.glsl"

layout(location = 0) out vec2 place;

void main() {
  place = corner(gl_VertexIndex);
  gl_Position = to_window(place);
}
