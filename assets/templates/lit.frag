#version 450
layout(location = 0) in vec3 world_normal;
layout(location = 0) out vec4 colour;

// kiln.toml gives these their first values, and the inspector changes them.
layout(set = 0, binding = 0) uniform Look {
  vec3 tint;
};

void main() {
  float light = 0.1 + max(dot(normalize(world_normal), normalize(vec3(0.5, 0.8, 0.4))), 0.0);
  colour = vec4(pow(tint * light, vec3(1.0 / 2.2)), 1.0);
}
