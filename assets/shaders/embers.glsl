// Embers rising from a fire. Change any number and save: the picture follows at once.

const float flame_height = 0.62;
const float turbulence = 0.55;
const float wind = 0.18;
const float speed = 1.0;

const float ember_amount = 0.42;  // from 0 to 1
const float ember_size = 1.0;

const vec3 night = vec3(0.004, 0.005, 0.016);
const vec3 smoke = vec3(0.16, 0.035, 0.03);

// Red comes up first, then green, then blue, as in anything that glows. Swap them for a gas flame.
vec3 glow(float heat) {
  return vec3(3.2, 1.5, 0.55) * vec3(heat, heat * heat, heat * heat * heat * heat);
}

vec3 random3(vec2 cell) {
  uvec2 whole = uvec2(ivec2(cell));
  uint seed = whole.x * 0x9E3779B1u ^ whole.y * 0x85EBCA77u;
  seed = (seed ^ seed >> 15) * 0xC2B2AE3Du;
  return vec3(uvec3(seed >> 22, seed >> 12, seed >> 2) & 1023u) / 1023.0;
}

// Bends space with ever smaller waves that travel upwards.
vec2 swirl(vec2 p, float time) {
  vec2 direction = vec2(0.28, 0.96);
  float frequency = 5.0;
  for (int octave = 0; octave < 7; ++octave) {
    float phase = frequency * (dot(p, direction) - 0.45 * time * direction.y) + 1.7 * float(octave);
    p += turbulence * vec2(direction.y, -direction.x) * sin(phase) / frequency;
    direction = mat2(0.6, 0.8, -0.8, 0.6) * direction;
    frequency *= 1.5;
  }
  return p;
}

// One sheet of sparks, with at most one in each cell of a rising grid.
vec3 embers(vec2 p, float time, float cells, float softness) {
  vec2 q = p;
  q.x += 0.05 * sin(4.0 * p.y + cells + 0.6 * time) + 0.04 * sin(3.0 * p.x + 5.0 * p.y - cells) - wind * p.y;
  q = vec2(q.x, 0.6 * q.y) * cells + vec2(7.3 * cells, -1.1 * time);
  vec3 luck = random3(floor(q));
  vec2 centre = 0.5 + 0.22 * sin(40.0 * luck.xy + time * (1.0 + luck.yx));
  float distance = length(fract(q) - centre);

  float radius = ember_size * (0.018 + 0.03 * luck.x * luck.x + softness);
  float spark = smoothstep(radius, 0.2 * radius, distance) + 0.12 * smoothstep(0.28, 0.0, distance) * radius / (distance + radius);
  float flicker = 0.8 + 0.2 * sin(time * 7.0 + 90.0 * luck.y);
  float heat = (0.55 + 0.7 * luck.y) * flicker * exp(-0.75 * p.y);
  float crowd = ember_amount * (0.25 + 1.5 * exp(-2.2 * p.x * p.x - 0.6 * p.y));
  return glow(heat) * spark * smoothstep(0.0, 0.1, crowd - luck.z) / (1.0 + 70.0 * softness);
}

void mainImage(out vec4 colour, in vec2 pixel) {
  // x is 0 in the middle, and y runs from 0 at the bottom to 1 at the top.
  vec2 p = (pixel - vec2(0.5 * iResolution.x, 0.0)) / iResolution.y;
  float time = speed * iTime + 20.0;

  vec2 bent = swirl(vec2(p.x - wind * p.y * p.y, 0.55 * p.y), time);
  vec2 q = mix(p, vec2(bent.x, bent.y / 0.55), 0.45 + 0.55 * smoothstep(0.0, 0.5, p.y));
  float fuel = 1.0 - q.y / flame_height - 1.25 * abs(q.x) - 0.5 * q.x * q.x;
  float flame = smoothstep(0.0, 1.15, fuel) * (1.0 + 0.22 * sin(26.0 * q.x + 5.0 * q.y));

  vec3 light = night + smoke * exp(2.4 * min(fuel, 0.3)) * (0.8 + 0.2 * sin(11.0 * q.x + 3.0 * q.y));
  light += glow(1.2 * flame);
  light += embers(p, time, 26.0, 0.0) + embers(p, time, 15.0, 0.0) + embers(p, time, 9.0, 0.0);
  light += embers(p, time, 4.0, 0.07);

  colour = vec4(pow(1.0 - exp(-light), vec3(0.6)), 1.0);
}
