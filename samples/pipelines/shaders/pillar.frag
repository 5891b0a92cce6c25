#version 460

layout(location = 0) in vec2 offset;
layout(location = 1) in vec2 to_lamp;
layout(location = 0) out vec4 colour;

void main() {
  if (length(offset) > 1.0) discard;
  float facing = 0.6 + 0.4 * dot(offset, normalize(to_lamp));
  colour = vec4(vec3(0.3, 0.7, 0.9) * facing, 1.0);
}
