#version 460
#include "scene.glsl"

layout(location = 0) out vec2 offset;
layout(location = 1) out vec2 to_lamp;

void main() {
  vec3 circle = pillar(gl_InstanceIndex);
  offset = corner(gl_VertexIndex);
  to_lamp = lamp() - circle.xy;
  gl_Position = to_window(circle.xy + circle.z * offset);
}
