#version 450
layout(set = 0, binding = 0) uniform sampler2D light;
layout(push_constant) uniform Show {
  vec2 resolution;
  float exposure;
  float haze;
};
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

// A blur as wide as a part of the picture's height: a ring of reads from the mipmap of that scale.
vec3 blurred(float part) {
  float pixels = part * resolution.y;
  vec3 sum = vec3(0.0);
  for (float turn = 0.0; turn < 6.0; ++turn) {
    vec2 offset = vec2(cos(1.047 * turn), sin(1.047 * turn)) * pixels / resolution;
    sum += textureLod(light, uv + offset, log2(pixels)).rgb / 6.0;
  }
  return sum;
}

void main() {
  vec4 sum = textureLod(light, uv, 0.0);
  vec3 glow = sum.rgb + haze * (blurred(0.01) + blurred(0.04));
  vec3 backdrop = vec3(0.003, 0.004, 0.012) * (1.3 - 1.6 * length(uv - 0.5));
  // Dense light spills into the other channels, and so burns towards white.
  vec3 exposed = exposure * (glow + 0.03 * (glow.r + glow.g + glow.b)) / sum.a;
  colour = vec4(pow(1.0 - exp(-exposed - backdrop), vec3(1.0 / 2.2)), 1.0);
}
