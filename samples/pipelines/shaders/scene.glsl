// What every pass is given. The floor is a square from -1 to 1, seen from above.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

struct Box { float min_x, min_y, min_z, max_x, max_y, max_z; };
layout(buffer_reference) readonly buffer Boxes { Box at[]; };
layout(buffer_reference) buffer ShadowMap { float at[]; };

layout(push_constant) uniform Scene {
  uvec2 pillars;
  uvec2 shadow_map;
  uvec2 top_level;
  float aspect;
  float time;
} scene;

const int shadow_map_size = 512;

vec2 lamp() { return 0.12 * vec2(cos(0.5 * scene.time), sin(0.5 * scene.time)); }

// The centre and the radius of the pillar that fills a box.
vec3 pillar(int index) {
  Box box = Boxes(scene.pillars).at[index];
  return 0.5 * vec3(box.min_x + box.max_x, box.min_y + box.max_y, box.max_x - box.min_x);
}

// The floor lies at the left of the window, beside the inspector.
vec4 to_window(vec2 place) { return vec4((place.x + 1.0) / scene.aspect - 1.0, place.y, 0.0, 1.0); }

vec2 corner(int index) { return vec2(index % 2 * 2 - 1, index / 2 * 2 - 1); }
