#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

// Kiln fills in the members whose names it knows.
layout(push_constant) uniform Frame {
  vec2 resolution;
  float time;
};

void main() {
  vec2 place = (uv - 0.5) * resolution / resolution.y;
  colour = vec4(0.5 + 0.5 * cos(time + 8.0 * length(place) + vec3(0.0, 1.0, 2.0)), 1.0);
}
