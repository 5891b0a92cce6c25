#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Look {
  int mode;  // @enum(off = -1, on = 7) @default(on)
  vec2 wind; // @direction @default(0, 1)
};
layout(binding = 1) uniform sampler2D plain;
layout(binding = 2) uniform sampler2D coded;
void main() { colour = vec4(texture(plain, wind).r, texture(coded, wind).r, mode == 7 ? 1 : 0, 1); }
