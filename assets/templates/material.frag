#version 450
// glTF's metallic-roughness material, lit by the environment and by one directional light.
//
//   kiln live material.frag --mesh model.glb --environment sky.hdr
//
// Kiln fills the inputs by location, and the uniforms and textures by name. Declare only those that you use.
// The next line puts this shader on a sphere when no mesh is given.
#pragma kiln_material

layout(location = 0) in vec3 position;
layout(location = 1) centroid in vec3 normal;
layout(location = 2) in vec2 uv0;
layout(location = 3) centroid in vec4 vertex_color;
layout(location = 4) in vec4 tangent;
layout(location = 5) in vec2 uv1;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform Lighting {
  float exposure;        // @range(0, 8) @default(1)
  vec3 light_direction;  // Toward the light. @direction @default(0.5, 0.7, 0.6)
  vec3 light_color;      // @default(1, 1, 1)
  float light_intensity; // @range(0, 10) @default(0)
  vec3 camera_position;
  bool kiln_target_is_linear;
};

// These come from each primitive's material. A value set in the inspector applies to all of them.
layout(binding = 1) uniform Material {
  vec4 base_color_factor;
  float metallic_factor;    // @range(0, 1)
  float roughness_factor;   // @range(0, 1)
  vec3 emissive_factor;     // @colour
  float normal_scale;       // @range(0, 2)
  float occlusion_strength; // @range(0, 1)
  int alpha_mode;           // @enum(opaque, masked, blended)
  float alpha_cutoff;       // @range(0, 1)
  bool is_unlit;
};

layout(binding = 2) uniform Mapping {
  int base_color_texcoord;
  int metallic_roughness_texcoord;
  int normal_texcoord;
  int occlusion_texcoord;
  int emissive_texcoord;
  mat3 base_color_transform;
  mat3 metallic_roughness_transform;
  mat3 normal_transform;
  mat3 occlusion_transform;
  mat3 emissive_transform;
};

layout(binding = 3) uniform sampler2D base_color_texture;
layout(binding = 4) uniform sampler2D metallic_roughness_texture;
layout(binding = 5) uniform sampler2D normal_texture;
layout(binding = 6) uniform sampler2D occlusion_texture;
layout(binding = 7) uniform sampler2D emissive_texture;

layout(binding = 8) uniform samplerCube environment_specular;
layout(binding = 9) uniform samplerCube environment_irradiance;
layout(binding = 10) uniform sampler2D environment_brdf;

const float pi = 3.14159265;
const float dielectric_f0 = 0.04;
const int masked = 1;
const int blended = 2;

struct Surface {
  vec3 normal;
  vec3 diffuse;
  vec3 f0;
  float roughness;
};

vec2 mapped(int texcoord, mat3 transform) {
  return (transform * vec3(texcoord == 0 ? uv0 : uv1, 1.0)).xy;
}

vec3 shading_normal() {
  vec3 n = normalize(normal);
  vec3 t = tangent.xyz - n * dot(n, tangent.xyz);
  t *= inversesqrt(max(dot(t, t), 1e-12));
  vec3 b = cross(n, t) * (tangent.w < 0.0 ? -1.0 : 1.0);
  vec3 texel = texture(normal_texture, mapped(normal_texcoord, normal_transform)).xyz * 2.0 - 1.0;
  n = normalize((t * texel.x + b * texel.y) * normal_scale + n * max(texel.z, 1e-4));
  return gl_FrontFacing ? n : -n;
}

// The BRDF of the glTF specification's appendix B, times the cosine of the light's angle.
vec3 reflect_light(Surface surface, vec3 v, vec3 l) {
  vec3 h = (l + v) * inversesqrt(max(dot(l + v, l + v), 1e-12));
  float n_dot_l = max(dot(surface.normal, l), 0.0);
  float n_dot_v = abs(dot(surface.normal, v));
  float n_dot_h = max(dot(surface.normal, h), 0.0);
  // A perfect mirror would show a light of no size nowhere.
  float alpha2 = pow(max(surface.roughness, 0.045), 4.0);

  float spread = max(n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0, alpha2);
  float distribution = alpha2 / (pi * spread * spread);
  float visibility = 1.0 / ((n_dot_l + sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2))) *
                            (n_dot_v + sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2))));
  float schlick = pow(max(1.0 - abs(dot(v, h)), 0.0), 5.0);

  vec3 specular = mix(surface.f0, vec3(1.0), schlick) * distribution * visibility;
  vec3 diffuse = (1.0 - mix(dielectric_f0, 1.0, schlick)) * surface.diffuse / pi;
  return (diffuse + specular) * n_dot_l;
}

// The same BRDF under the whole environment. The table holds its integrals.
vec3 reflect_environment(Surface surface, vec3 v) {
  vec2 size = vec2(textureSize(environment_brdf, 0));
  vec2 place = vec2(abs(dot(surface.normal, v)), surface.roughness);
  vec3 integrals = textureLod(environment_brdf, (place * (size - 1.0) + 0.5) / size, 0.0).rgb;

  // The lobe of a rough surface leans from the mirror direction toward the normal.
  vec3 lobe = mix(reflect(-v, surface.normal), surface.normal, pow(surface.roughness, 4.0));
  float level = surface.roughness * float(textureQueryLevels(environment_specular) - 1);
  vec3 specular = textureLod(environment_specular, lobe, level).rgb * (surface.f0 * integrals.r + integrals.g);
  vec3 diffuse = textureLod(environment_irradiance, surface.normal, 0.0).rgb * surface.diffuse;
  return specular + diffuse * (1.0 - mix(dielectric_f0, 1.0, integrals.b));
}

// Khronos's PBR Neutral curve, which keeps base colours as they are and compresses only highlights.
vec3 tone_map(vec3 light) {
  const float knee = 0.76;
  float darkest = min(light.r, min(light.g, light.b));
  light -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
  float peak = max(light.r, max(light.g, light.b));
  if (peak < knee) return light;
  float new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  return mix(vec3(new_peak), light * new_peak / peak, 1.0 / (0.15 * (peak - new_peak) + 1.0));
}

vec3 to_srgb(vec3 light) {
  light = max(light, 0.0);
  return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}

void main() {
  vec4 base_color = base_color_factor * vertex_color *
                    texture(base_color_texture, mapped(base_color_texcoord, base_color_transform));
  vec4 metal_rough =
      texture(metallic_roughness_texture, mapped(metallic_roughness_texcoord, metallic_roughness_transform));
  float occlusion = texture(occlusion_texture, mapped(occlusion_texcoord, occlusion_transform)).r;
  vec3 emissive = emissive_factor * texture(emissive_texture, mapped(emissive_texcoord, emissive_transform)).rgb;
  float metallic = clamp(metallic_factor * metal_rough.b, 0.0, 1.0);

  Surface surface;
  surface.normal = shading_normal();
  surface.diffuse = base_color.rgb * (1.0 - metallic);
  surface.f0 = mix(vec3(dielectric_f0), base_color.rgb, metallic);
  surface.roughness = clamp(roughness_factor * metal_rough.g, 0.0, 1.0);

  // After every texture has been read, since their levels of detail need the neighbouring fragments.
  if (alpha_mode == masked && base_color.a < alpha_cutoff) discard;

  vec3 v = normalize(camera_position - position);
  vec3 light = emissive + reflect_environment(surface, v) * mix(1.0, occlusion, occlusion_strength);
  if (light_intensity > 0.0)
    light += reflect_light(surface, v, normalize(light_direction)) * light_color * light_intensity;
  light = is_unlit ? base_color.rgb : light * exposure;

  if (!kiln_target_is_linear) light = to_srgb(is_unlit ? light : tone_map(light));
  result = vec4(light, alpha_mode == blended ? base_color.a : 1.0);
}
