#version 450
layout(set = 0, binding = 0) uniform sampler2D source;
layout(push_constant) uniform Bloom {
  vec2 resolution;
  float threshold;
};
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec3 tap(float x, float y) {
  vec3 light = texture(source, uv + vec2(x, y) / resolution).rgb;
#ifdef THRESHOLD
  light *= smoothstep(0.5 * threshold, 1.5 * threshold, max(light.r, max(light.g, light.b)));
#endif
  return light;
}

void main() {
  vec3 corners = tap(-0.6, -0.6) + tap(0.6, -0.6) + tap(-0.6, 0.6) + tap(0.6, 0.6);
  colour = vec4(0.25 * tap(0.0, 0.0) + 0.1875 * corners, 1.0);
}
