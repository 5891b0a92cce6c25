#version 450
#include "studio.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 colour;

void main() {
  // Each facet bends the view, and shows the core by how near the bent ray passes it.
  vec3 inward = refract(normalize(position - camera_position), normal, 0.8);
  float miss = length(cross(position, inward));
  vec3 core = core_light * (0.015 + 1.6 * exp(-11.0 * miss * miss)) * (1.0 + 0.15 * sin(2.0 * time));
  colour = vec4(core + reflected(position, normal, vec3(0.14)), 1.0);
}
