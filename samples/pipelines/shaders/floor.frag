#version 460
#include "scene.glsl"

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main() {
  ivec2 texel = min(ivec2((0.5 * place + 0.5) * shadow_map_size), shadow_map_size - 1);
  float shadow = ShadowMap(scene.shadow_map).at[texel.y * shadow_map_size + texel.x];
  float glow = 1.0 / (1.0 + 2.5 * dot(place - lamp(), place - lamp()));
  colour = vec4(vec3(0.04, 0.06, 0.12) + vec3(1.0, 0.75, 0.4) * glow * (1.0 - shadow), 1.0);
}
