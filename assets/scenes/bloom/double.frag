#version 450
layout(set = 0, binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

// A tent filter, three texels wide.
void main() {
  vec2 texel = 1.0 / vec2(textureSize(source, 0));
  colour = vec4(0.0);
  for (float y = -1.0; y <= 1.0; ++y) {
    for (float x = -1.0; x <= 1.0; ++x) {
      colour += texture(source, uv + vec2(x, y) * texel) * (2.0 - abs(x)) * (2.0 - abs(y)) / 16.0;
    }
  }
}
