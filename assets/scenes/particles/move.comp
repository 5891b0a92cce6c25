#version 450
#define ACCESS
#include "particles.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Motion {
  float time_delta;
  float pace;
};

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index < particles.length()) advance(particles[index], pace * min(time_delta, 0.05));
}
