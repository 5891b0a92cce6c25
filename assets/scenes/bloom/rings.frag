#version 450
#include "studio.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 smooth_normal;
layout(location = 2) in vec2 place;
layout(location = 0) out vec4 colour;

void main() {
  vec3 normal = normalize(smooth_normal);
  float facing_core = max(dot(normal, -normalize(position)), 0.0);
  vec3 metal = vec3(0.75, 0.68, 0.6);
  vec3 light = reflected(position, normal, metal);
  light += metal * 0.015 * key_light * max(dot(normal, key_direction), 0.0);
  light += metal * 0.16 * core_light * facing_core * facing_core / dot(position, position);

  // Comets of light run along a groove in each side of the ring.
  float groove = smoothstep(0.035, 0.02, abs(fract(2.0 * place.y + 0.5) - 0.5) / 2.0);
  float comet = pow(fract(place.x), 4.0);
  colour = vec4(mix(light, inlay_light * (0.01 + comet), groove), 1.0);
}
