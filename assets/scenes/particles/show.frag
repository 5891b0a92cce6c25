#version 450
layout(set = 0, binding = 0) uniform sampler2D light;
layout(push_constant) uniform Show { float exposure; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec4 sum = texture(light, uv);
  vec3 backdrop = vec3(0.004, 0.005, 0.014) * (1.3 - 1.6 * length(uv - 0.5));
  colour = vec4(pow(1.0 - exp(-exposure * sum.rgb / sum.a - backdrop), vec3(1.0 / 2.2)), 1.0);
}
