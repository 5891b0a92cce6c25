#version 450
layout(set = 0, binding = 0) uniform sampler2D lit;
layout(set = 0, binding = 1) uniform sampler2D bloom;
layout(push_constant) uniform Show {
  float bloom_strength;
  float exposure;
};
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec4 meshes = texture(lit, uv);
  vec3 backdrop = vec3(0.016, 0.018, 0.04) * exp(-5.0 * dot(uv - 0.5, uv - 0.5));
  vec3 light = meshes.rgb + (1.0 - meshes.a) * backdrop + bloom_strength * texture(bloom, uv).rgb;
  colour = vec4(pow(1.0 - exp(-exposure * light), vec3(1.0 / 2.2)), 1.0);
}
