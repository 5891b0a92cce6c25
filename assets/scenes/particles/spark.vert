#version 450
#define ACCESS readonly
#include "particles.glsl"

layout(set = 0, binding = 1) uniform Look {
  mat4 view_projection;
  vec3 slow_colour;
  vec3 fast_colour;
  vec2 resolution;
};
layout(location = 0) out vec3 glow;

void main() {
  Particle particle = particles[gl_VertexIndex];
  gl_Position = view_projection * vec4(particle.position - vec3(0.0, 0.65, 0.0), 1.0);
  gl_PointSize = 1.0;
  // The whole cloud gives the same light at any resolution and with any number of particles.
  float share = 0.35 * resolution.y * resolution.y / float(particles.length());
  glow = mix(slow_colour, fast_colour, smoothstep(2.0, 5.0, particle.speed)) * share / (gl_Position.w * gl_Position.w);
}
