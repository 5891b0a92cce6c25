#version 450
// A plain Vulkan fragment shader: a contour map of rolling hills.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

// Kiln fills these in, because it knows their names.
layout(push_constant) uniform Frame {
  vec2 resolution;
  float time;
} frame;

// These get widgets in the inspector. They start at zero, unless a comment gives a default.
layout(set = 0, binding = 0) uniform Look {
  vec3 tint;
  float zoom;  // In stops. @range(-2, 3)
  float sea_level;  // @range(-0.6, 0.6)
  int extra_lines;  // @range(0, 40)
  bool flat_shading;  // @toggle
} look;

float height_at(vec2 p) {
  float height = 0.0;
  float amplitude = 0.5;
  for (int octave = 0; octave < 5; ++octave) {
    p += 0.35 * sin(1.3 * p.yx + 0.1 * frame.time);
    height += amplitude * sin(p.x) * cos(p.y);
    p = mat2(1.5, 1.1, -1.1, 1.5) * p + 2.0;
    amplitude *= 0.42;
  }
  return height;
}

void main() {
  float scale = 6.0 * exp2(-look.zoom);
  vec2 p = (uv - 0.5) * frame.resolution / frame.resolution.y * scale + vec2(0.08 * frame.time, 1.0);
  float height = height_at(p) + 0.08 - look.sea_level;

  float level = height * float(16 + look.extra_lines);
  float line = smoothstep(1.3, 0.3, abs(fract(level + 0.5) - 0.5) / fwidth(level));
  float terrace = floor(level) / float(16 + look.extra_lines);

  vec3 sea = mix(vec3(0.36, 0.68, 0.72), vec3(0.05, 0.18, 0.36), clamp(-1.9 * terrace, 0.0, 1.0));
  vec3 land = mix(vec3(0.95, 0.88, 0.68), vec3(0.78, 0.33, 0.2), clamp(1.7 * terrace, 0.0, 1.0));
  vec3 map = height < 0.0 ? sea : land;

  float slope = (dFdx(height) + dFdy(height)) * frame.resolution.y / scale;
  if (!look.flat_shading && height > 0.0) map *= 1.0 + 0.1 * slope;
  colour = vec4(map * (1.0 - 0.25 * line) + look.tint, 1.0);
}
