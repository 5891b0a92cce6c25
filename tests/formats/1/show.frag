#version 450
#include "tenths.glsl"
layout(constant_id = 0) const int steps = 1;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform Look { float gain; };
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(gain * texelFetch(source, ivec2(gl_FragCoord.xy), 0).r, tenths(LEVEL * steps), BLUE, 1);
#ifdef FOG
  colour.rgb = vec3(0);
#endif
}
