// What the longer nodes should give, written from their textbook forms and not from their formulas.
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(binding = 0) uniform Frame {
  float time;
  float time_delta;
  int frame;
  vec2 resolution;
  vec4 mouse;
};
layout(binding = 2) uniform sampler2D picture;

const float PI = 3.14159265358979;

vec4 shown(float v) { return vec4(v); }
vec4 shown(bool v) { return vec4(v); }
vec4 shown(vec2 v) { return vec4(v, 0, 1); }
vec4 shown(vec3 v) { return vec4(v, 1); }
vec4 shown(vec4 v) { return v; }

mat2 turn(float angle) { return mat2(cos(angle), -sin(angle), sin(angle), cos(angle)); }

vec3 by_quaternion(vec3 v, vec3 axis, float angle) {
  vec3 q = normalize(axis) * sin(angle / 2);
  return v + 2 * cross(q, cross(q, v) + cos(angle / 2) * v);
}

vec3 to_hsv(vec3 c) {
  float high = max(max(c.r, c.g), c.b), range = high - min(min(c.r, c.g), c.b);
  float degrees = high == c.b ? 240 + 60 * (c.r - c.g) / range
                : high == c.g ? 120 + 60 * (c.b - c.r) / range : 60 * (c.g - c.b) / range;
  return vec3((degrees < 0 ? degrees + 360 : degrees) / 360, range / high, high);
}

vec3 from_hsv(vec3 c) {
  float sector = fract(c.x) * 6, f = fract(sector), v = c.z;
  float p = v * (1 - c.y), q = v * (1 - c.y * f), t = v * (1 - c.y * (1 - f));
  return sector < 1 ? vec3(v, t, p) : sector < 2 ? vec3(q, v, p) : sector < 3 ? vec3(p, v, t)
       : sector < 4 ? vec3(p, q, v) : sector < 5 ? vec3(t, p, v) : vec3(v, p, q);
}

vec3 pcg3d(ivec3 cell) {
  uvec3 v = uvec3(cell) * 1664525u + 1013904223u;
  for (int pass = 0; pass < 2; ++pass) {
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    if (pass == 0) v ^= v >> 16u;
  }
  return vec3(v >> 8u) / 16777216.0;
}

float gradient_noise(vec3 p) {
  float sum = 0;
  for (int i = 0; i < 8; ++i) {
    ivec3 corner = ivec3(floor(p)) + ivec3(i & 1, i >> 1 & 1, i >> 2);
    vec3 offset = p - corner, t = abs(offset);
    vec3 weight = 1 - (6 * t * t * t * t * t - 15 * t * t * t * t + 10 * t * t * t);
    sum += weight.x * weight.y * weight.z * dot(2 * pcg3d(corner) - 1, offset);
  }
  return 1.5 * sum;
}

float fractal(vec3 p, int octaves, float lacunarity, float diminish) {
  float sum = 0, weight = 1;
  for (int i = 0; i < octaves; ++i, p *= lacunarity, weight *= diminish) sum += weight * gradient_noise(p);
  return sum;
}

float worley(vec3 p, float jitter, bool solid) {
  float nearest = 9;
  for (int i = 0; i < (solid ? 27 : 9); ++i) {
    ivec3 cell = ivec3(floor(p)) + ivec3(i % 3 - 1, i / 3 % 3 - 1, solid ? i / 9 - 1 : 0);
    vec3 offset = cell + mix(vec3(0.5), pcg3d(cell), jitter) - p;
    nearest = min(nearest, solid ? length(offset) : length(offset.xy));
  }
  return nearest;
}

float bayer(ivec2 pixel) {
  const int order[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
  return (order[pixel.y % 4 * 4 + pixel.x % 4] + 0.5) / 16;
}

float to_segment(vec2 p, vec2 a, vec2 b) {
  if (dot(p - a, b - a) <= 0) return distance(p, a);
  if (dot(p - b, a - b) <= 0) return distance(p, b);
  return abs(determinant(mat2(p - a, normalize(b - a))));
}

float to_polygon(vec2 p, vec2 size, int sides) {
  float nearest = 9;
  bool inside = true;
  for (int i = 0; i < sides; ++i) {
    float from = (2 * i - 1) * PI / sides, to = from + 2 * PI / sides;
    vec2 a = size * vec2(sin(from), cos(from)), b = size * vec2(sin(to), cos(to));
    nearest = min(nearest, to_segment(p, a, b));
    inside = inside && determinant(mat2(p - a, b - a)) > 0;
  }
  return inside ? -nearest : nearest;
}

float smooth_min(float a, float b, float k) {
  float h = clamp(0.5 + 0.5 * (b - a) / k, 0, 1);
  return mix(b, a, h) - k * h * (1 - h);
}

vec3 pbr(vec3 base, float metallic, float roughness, vec3 n, vec3 emissive, float occlusion) {
  const vec3 v = vec3(0, 0, 1), l = normalize(vec3(0.5, 0.7, 0.6)), h = normalize(v + l);
  const vec3 sky = vec3(0.3, 0.35, 0.45), ground = vec3(0.08, 0.07, 0.06);
  float alpha2 = pow(roughness * roughness, 2), nl = dot(n, l), nv = dot(n, v), nh = dot(n, h);
  float distribution = alpha2 / (PI * pow(1 + nh * nh * (alpha2 - 1), 2));
  float lambda_v = (sqrt(1 + alpha2 * (1 / (nv * nv) - 1)) - 1) / 2;
  float lambda_l = (sqrt(1 + alpha2 * (1 / (nl * nl) - 1)) - 1) / 2;
  vec3 f0 = mix(vec3(0.04), base, metallic), fresnel = f0 + (1 - f0) * pow(1 - dot(v, h), 5);
  vec3 albedo = (1 - metallic) * base;
  vec3 brdf = (1 - fresnel) * albedo / PI + fresnel * distribution / (1 + lambda_v + lambda_l) / (4 * nl * nv);
  vec3 rim = f0 + (max(vec3(1 - roughness), f0) - f0) * pow(1 - nv, 5);
  vec3 ambient = (1 - rim) * albedo * mix(ground, sky, (n.y + 1) / 2) +
                 rim * mix(ground, sky, smoothstep(-roughness, roughness, 2 * nv * n.y));
  return 3 * brdf * max(nl, 0) + occlusion * ambient + emissive;
}

vec4 triplanar(vec3 p, vec3 n) {
  vec3 w = n * n * n * n / dot(n * n, n * n);
  return w.x * texture(picture, p.zy) + w.y * texture(picture, p.xz) + w.z * texture(picture, p.xy);
}
