#version 330 core
out float unread;
out vec3 tint;
out Surface { float gain; } surface;
uniform float gain = 0.5;
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 9 : -1, gl_VertexID == 2 ? 9 : 0, -0.5, 1);
  tint = vec3(0, 1, 0);
  surface.gain = gain;
}
