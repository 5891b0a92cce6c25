#version 450
// The pass draws to `light` too, so this reads what the last frame left there.
layout(set = 0, binding = 0) uniform sampler2D light;
layout(push_constant) uniform Fade { float trail; };
layout(location = 0) out vec4 colour;

// Alpha counts how many frames' worth of light a pixel holds.
void main() { colour = trail * texelFetch(light, ivec2(gl_FragCoord.xy), 0) + vec4(0.0, 0.0, 0.0, 1.0); }
