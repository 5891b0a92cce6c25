#version 450
#include "studio.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 place;

void main() {
  float ring = float(gl_InstanceIndex);
  mat3 tilt = turn(vec3(0.0, 0.0, 1.0), 1.0 * ring - 2.3 + 0.1 * time * (ring - 1.5)) *
              turn(vec3(1.0, 0.0, 0.0), 0.75 - 0.25 * ring);
  // The built-in torus, with a wider circle and a thinner tube.
  vec3 circle = normalize(vec3(position.x, 0.0, position.z)) * (1.1 + 0.36 * ring);
  world_position = tilt * (circle + 0.095 * normal);
  world_normal = tilt * normal;
  place = vec2(uv.x * (3.0 + ring) + 0.15 * time, uv.y);
  gl_Position = view_projection * vec4(world_position, 1.0);
}
