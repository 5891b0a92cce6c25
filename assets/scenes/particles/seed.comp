#version 450
#define ACCESS
#include "particles.glsl"

layout(local_size_x = 64) in;

// Particles start along a few short threads, and run long enough to be drawn out into ribbons.
void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= particles.length()) return;
  vec3 scatter = vec3(index * uvec3(0xD1B54A33u, 0xABC98389u, 0x8CB92BA7u) >> 8) / 16777216.0;
  float thread = float(index % 24u);

  Particle particle;
  particle.position = (0.15 + 0.03 * thread) * vec3(cos(2.4 * thread), 0.1 * sin(thread), sin(2.4 * thread));
  particle.position += 0.006 * scatter;
  for (int steps = int(scatter.x * 400.0); steps >= 0; --steps) advance(particle, 0.03);
  advance(particle, 0.03 * scatter.y);
  particles[index] = particle;
}
