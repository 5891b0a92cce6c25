#version 330 core
in vec3 tint;
in Surface { float gain; } given;
in mat3 never_written;
uniform float gain;
out vec4 colour;
void main() {
  vec3 seen = tint;
  colour = vec4(gl_FragCoord.z, seen.g * given.gain * gain, gl_FrontFacing, 1);
}
