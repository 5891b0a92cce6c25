#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba8) uniform writeonly image2D picture;

// Kiln fills in the members whose names it knows.
layout(push_constant) uniform Frame {
  float time;
};

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  ivec2 size = imageSize(picture);
  if (any(greaterThanEqual(pixel, size))) return;
  imageStore(picture, pixel, vec4(vec2(pixel) / vec2(size), 0.5 + 0.5 * sin(time), 1.0));
}
