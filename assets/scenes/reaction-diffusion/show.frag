#version 450
layout(set = 0, binding = 0) uniform sampler2D dish;
layout(push_constant) uniform Look {
  vec3 water;
  float relief;
  vec3 young_coral;
  vec3 old_coral;
};
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec4 dish_at(float x, float y) { return texture(dish, uv + vec2(x, y) / vec2(textureSize(dish, 0))); }

void main() {
  vec4 here = dish_at(0.0, 0.0);
  vec2 slope = vec2(dish_at(1.0, 0.0).g - dish_at(-1.0, 0.0).g, dish_at(0.0, 1.0).g - dish_at(0.0, -1.0).g);
  vec3 normal = normalize(vec3(-relief * slope, 1.0));
  vec3 sun = normalize(vec3(-0.5, -0.6, 0.65));
  float shine = pow(max(dot(normal, normalize(sun + vec3(0.0, 0.0, 1.0))), 0.0), 50.0);

  vec3 coral = mix(young_coral, old_coral, smoothstep(0.0, 1.0, here.b));
  coral = coral * (0.08 + 0.95 * max(dot(normal, sun), 0.0)) * smoothstep(0.05, 0.33, here.g) + 0.4 * shine;
  // The water glows where the food is being used up, and lies in shadow behind the coral.
  vec3 sea = water * (1.0 + 7.0 * here.r * (1.0 - here.r)) * (1.0 - smoothstep(0.0, 0.3, dish_at(-1.5, -2.0).g));
  vec3 light = mix(sea, coral, smoothstep(0.15, 0.19, here.g));
  colour = vec4(pow(light * (1.1 - dot(uv - 0.5, uv - 0.5)), vec3(1.0 / 2.2)), 1.0);
}
