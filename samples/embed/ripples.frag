#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

layout(set = 0, binding = 0) uniform Frame {
  vec2 resolution;
  float time;
  float rings;  // How many fit across the window. @range(1, 40) @default(14)
  vec3 tint;    // @colour @default(0.2, 0.55, 0.9)
};

float ripple(vec2 p, vec2 centre) { return sin(6.283 * rings * distance(p, centre) - 2.0 * time); }

void main() {
  vec2 p = (uv - 0.5) * resolution / resolution.x;
  float height = ripple(p, vec2(-0.3, 0.0)) + ripple(p, vec2(-0.1, 0.1 * sin(0.3 * time)));
  colour = vec4(tint * (0.55 + 0.22 * height), 1.0);
}
