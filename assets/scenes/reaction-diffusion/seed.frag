#version 450
layout(push_constant) uniform Frame { vec2 resolution; };
layout(location = 0) out vec4 cell;

// Drops along a sunflower's spiral.
void main() {
  vec2 p = gl_FragCoord.xy - 0.5 * resolution;
  float nearest = 1e9;
  for (float drop = 0.0; drop < 14.0; ++drop) {
    vec2 centre = 0.135 * sqrt(drop) * resolution * vec2(cos(2.4 * drop), sin(2.4 * drop));
    nearest = min(nearest, distance(p, centre) + sin(0.7 * p.x + drop) * sin(0.9 * p.y));
  }
  cell = nearest < 6.0 ? vec4(0.5, 0.3, 0.0, 0.0) : vec4(1.0, 0.0, 0.0, 0.0);
}
