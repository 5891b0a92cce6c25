// A forward-shaded material with twelve switches. PARALLAX and SOFT_SHADOWS each matter only with another.
#version 450
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 coordinates;
layout(location = 4) in vec4 tint;
layout(location = 0) out vec4 colour;

layout(binding = 0) uniform Frame {
  mat4 to_shadow;
  vec4 eye, sun, sunlight, fog;
} frame;
layout(binding = 1) uniform sampler2DArray maps;
layout(binding = 2) uniform sampler2DShadow shadow_map;
layout(binding = 3) uniform samplerCube sky;
layout(push_constant) uniform Material { float roughness, metal, cutoff, coat; } material;

float highlight(vec3 n, vec3 v, vec3 l, float roughness) {
  float a2 = pow(roughness, 4.0);
  float along = max(dot(n, normalize(v + l)), 0.0);
  float d = along * along * (a2 - 1.0) + 1.0;
  return a2 / (12.566 * d * d * max(dot(n, v), 0.1));
}

float sun_visibility() {
#if SHADOWS
  vec4 p = frame.to_shadow * vec4(world, 1.0);
#if SOFT_SHADOWS
  float sum = 0.0;
  for (int i = 0; i < 9; ++i) sum += textureProj(shadow_map, p + vec4(i % 3 - 1, i / 3 - 1, 0, 0) * 0.001);
  return sum / 9.0;
#else
  return textureProj(shadow_map, p);
#endif
#else
  return 1.0;
#endif
}

void main() {
  vec2 uv = coordinates;
  vec3 n = normalize(normal);
  vec3 v = normalize(frame.eye.xyz - world);
#if NORMAL_MAP
  mat3 basis = mat3(tangent.xyz, cross(n, tangent.xyz) * tangent.w, n);
#if PARALLAX
  uv -= (v * basis).xy * texture(maps, vec3(uv, 1)).a * 0.04;
#endif
  n = normalize(basis * (texture(maps, vec3(uv, 1)).xyz * 2.0 - 1.0));
#endif
  vec4 base = texture(maps, vec3(uv, 0));
#if VERTEX_COLOUR
  base *= tint;
#endif
#if ALPHA_TEST
  if (base.a < material.cutoff) discard;
#endif
  vec3 mirror = mix(vec3(0.04), base.rgb, material.metal);
  vec3 surface = base.rgb * (1.0 - material.metal) + mirror * highlight(n, v, frame.sun.xyz, material.roughness);
#if CLEARCOAT
  surface += material.coat * highlight(normalize(normal), v, frame.sun.xyz, 0.1);
#endif
  vec3 lit = surface * frame.sunlight.rgb * max(dot(n, frame.sun.xyz), 0.0) * sun_visibility();
#if SKY_LIGHT
  lit += mirror * textureLod(sky, reflect(-v, n), material.roughness * 8.0).rgb;
#endif
#if EMISSIVE
  lit += texture(maps, vec3(uv, 2)).rgb;
#endif
#if FOG
  lit = mix(frame.fog.rgb, lit, exp(-distance(frame.eye.xyz, world) * frame.fog.a));
#endif
#if TONE_MAP
  lit /= lit + 1.0;
#endif
#if DITHER
  lit += fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) / 255.0;
#endif
  colour = vec4(lit, base.a);
}
