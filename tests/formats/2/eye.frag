#version 450
layout(push_constant) uniform Look {
  vec3 camera_position;
  float gain;
};
layout(location = 0) out vec4 colour;

void main() { colour = vec4(camera_position * gain, 1); }
