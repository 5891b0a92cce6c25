#version 450
// The pass draws to `dish` too, so this reads the step before.
layout(set = 0, binding = 0) uniform sampler2D dish;
layout(push_constant) uniform Reaction {
  vec4 mouse;
  vec2 resolution;
  float feed;
  float kill;
};
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 cell;

vec2 neighbour(float x, float y) { return textureLod(dish, uv + vec2(x, y) / resolution, 0.0).rg; }

void main() {
  vec4 here = texelFetch(dish, ivec2(gl_FragCoord.xy), 0);
  // Four filtered reads weigh all eight neighbours.
  vec2 around = neighbour(-0.5, -0.5) + neighbour(0.5, -0.5) + neighbour(-0.5, 0.5) + neighbour(0.5, 0.5);
  vec2 spread = vec2(1.2, 0.6) * (0.25 * around - here.rg);

  float eaten = here.r * here.g * here.g;
  here.rg += 1.4 * (spread + vec2(feed * (1.0 - here.r) - eaten, eaten - (feed + kill) * here.g));
  here.b += here.g > 0.1 ? 0.001 : 0.0;
  bool wiped = mouse.z > 0.0 && distance(gl_FragCoord.xy, mouse.xy) < 16.0;
  cell = wiped ? vec4(1.0, 0.0, 0.0, 0.0) : clamp(here, 0.0, 1.0);
}
