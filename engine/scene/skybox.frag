#version 450
// The environment's panorama, as the camera sees it.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform Sky {
  float exposure; // @range(0, 8) @default(1)
  float blur;     // Shows the light that a surface of this roughness reflects. @range(0, 1) @default(0)
  mat4 inverse_projection;
  mat4 inverse_view;
  bool kiln_target_is_linear;
};

layout(binding = 1) uniform sampler2D environment_panorama;
layout(binding = 2) uniform samplerCube environment_specular;

const float pi = 3.14159265;

// These two are material.frag's, which stands alone so that it can be copied.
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
  vec3 direction = normalize(mat3(inverse_view) * (inverse_projection * vec4(uv * 2.0 - 1.0, 0.0, 1.0)).xyz);
  vec3 light;
  if (blur > 0.0) {
    light = textureLod(environment_specular, direction, blur * float(textureQueryLevels(environment_specular) - 1)).rgb;
  } else {
    // The sampler repeats, so v stays half a texel from each pole.
    float margin = 0.5 / float(textureSize(environment_panorama, 0).y);
    float v = clamp(acos(clamp(direction.y, -1.0, 1.0)) / pi, margin, 1.0 - margin);
    light = textureLod(environment_panorama, vec2(0.5 + atan(direction.x, -direction.z) / (2.0 * pi), v), 0.0).rgb;
  }
  light *= exposure;
  result = vec4(kiln_target_is_linear ? light : to_srgb(tone_map(light)), 1.0);
}
