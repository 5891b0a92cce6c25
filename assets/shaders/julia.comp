#version 450
// A compute shader that writes the picture: a Julia set, lit as if it were embossed.

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba8) uniform writeonly image2D picture;

layout(push_constant) uniform Frame {
  float time;
} frame;

vec2 multiply(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

void main() {
  ivec2 size = imageSize(picture);
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;

  float pixel_width = 1.85 / float(size.y);
  vec2 c = vec2(-0.765, 0.135) + 0.012 * vec2(sin(0.3 * frame.time), cos(0.2 * frame.time));
  vec2 z = (vec2(pixel) + 0.5 - 0.5 * vec2(size)) * pixel_width;
  vec2 derivative = vec2(1.0, 0.0);
  int steps = 0;
  for (; steps < 160 && dot(z, z) < 400.0; ++steps) {
    derivative = 2.0 * multiply(z, derivative);
    z = multiply(z, z) + c;
  }

  vec3 colour = vec3(1.0, 0.93, 0.8);
  if (steps < 160) {
    float escape = float(steps) - log2(log2(dot(z, z))) + 3.0;
    float distance = 0.5 * length(z) * log(length(z)) / length(derivative);
    vec2 normal = normalize(multiply(z, vec2(derivative.x, -derivative.y) / length(derivative)));
    vec3 hue = 0.5 - 0.5 * cos(0.42 * sqrt(max(escape, 0.0)) * vec3(0.8, 1.0, 1.15) + vec3(-0.6, -0.3, 0.1));
    vec3 lit = hue * (0.8 + 0.25 * dot(normal, vec2(-0.6, -0.8)));
    colour = mix(lit, colour, 0.6 * smoothstep(0.5 * pixel_width, 0.0, distance));
  }
  imageStore(picture, pixel, vec4(colour, 1.0));
}
