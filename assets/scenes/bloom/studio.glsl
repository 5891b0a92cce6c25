// The camera, the lights and the surroundings that both meshes share.
layout(set = 0, binding = 0) uniform Studio {
  mat4 view_projection;
  vec3 camera_position;
  float time;
  vec3 key_light;
  vec3 core_light;
  vec3 inlay_light;
};

const vec3 key_direction = normalize(vec3(-0.4, 0.8, 0.5));

mat3 turn(vec3 axis, float angle) {
  mat3 crossing = mat3(0.0, axis.z, -axis.y, -axis.z, 0.0, axis.x, axis.y, -axis.x, 0.0);
  return mat3(1.0) + sin(angle) * crossing + (1.0 - cos(angle)) * crossing * crossing;
}

// What a mirror sees: a dim sky, a round soft box, and a cool strip near the horizon.
vec3 surroundings(vec3 direction) {
  vec3 sky = mix(vec3(0.01, 0.008, 0.012), vec3(0.1, 0.13, 0.22), smoothstep(-0.4, 0.9, direction.y));
  float box = smoothstep(0.72, 0.95, dot(direction, key_direction));
  float strip = smoothstep(0.25, 0.0, abs(direction.y + 0.1)) * smoothstep(0.2, 0.9, direction.x);
  return sky + 0.5 * key_light * box + vec3(0.3, 0.55, 1.1) * strip;
}

vec3 reflected(vec3 position, vec3 normal, vec3 head_on_colour) {
  vec3 ray = normalize(position - camera_position);
  float grazing = pow(1.0 - clamp(dot(normal, -ray), 0.0, 1.0), 5.0);
  return mix(head_on_colour, vec3(1.0), grazing) * surroundings(reflect(ray, normal));
}
