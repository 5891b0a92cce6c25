#version 450
#include "studio.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;

void main() {
  mat3 spin = turn(normalize(vec3(0.3, 1.0, 0.2)), 0.4 - 0.3 * time);
  world_position = 0.72 * spin * position;
  world_normal = spin * normal;
  gl_Position = view_projection * vec4(world_position, 1.0);
}
