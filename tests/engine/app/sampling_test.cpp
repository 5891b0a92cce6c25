// What the inspector is shown of an image of any size.
#include "engine/scene/resources.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {
namespace {

scene::ImageCopy sample(Viewer& viewer, const char* image, const scene::ImageWindow& window) {
  scene::ImageCopy copy;
  const auto frames = must(app::Frames::create(device(), 1));
  must(scene::sample_image(viewer.vk, must(frames->begin()).cmd, viewer.scene().resources().image(image),
                           window, copy));
  must(frames->submit());
  must(frames->finish());
  return copy;
}

TEST(Sampling, ThinsALargeWindowAndReadsThePointerExactly) {
  Viewer viewer;
  viewer.dir.write(
      "a.frag",
      "#version 450\nlayout(location = 0) out vec2 place;\n"
      "void main() { place = floor(gl_FragCoord.xy); gl_FragDepth = (place.y * 8 + place.x) / 65536; }");
  viewer.dir.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = floor(p).xyxy; }");
  viewer.open_scene(
      "images.tall = { format = 'rg32f', size = [8, 6000] }\nimages.toy = { format = 'rg32f', size = [6000, "
      "8] }\n"
      "[[passes]]\nfragment = 'a.frag'\ntargets = 'tall'\ndepth = true\n"
      "[[passes]]\nname = 'toy'\nfragment = 'a.glsl'\ntargets = 'toy'\n");
  viewer.draw();
  using Texel = std::array<double, 4>;

  const scene::ImageWindow whole{.size = {8, 6000}, .pointer = {5, 5999}};
  const scene::ImageCopy colour = sample(viewer, "tall", whole);
  ASSERT_EQ(colour.height, scene::max_sample_side + 1);
  EXPECT_EQ(colour.at(2, 1000), (Texel{2, 3001, 0, 1}));
  EXPECT_EQ(colour.at(0, scene::max_sample_side), (Texel{5, 5999, 0, 1}));
  const scene::ImageCopy depth = sample(viewer, "tall.depth", whole);
  EXPECT_EQ(depth.at(2, 1000)[0] * 65536, 3001 * 8 + 2);
  EXPECT_EQ(depth.at(0, scene::max_sample_side)[0] * 65536, 5999 * 8 + 5);

  // Shadertoy's rows count from the bottom.
  const scene::ImageCopy part =
      sample(viewer, "toy", {.start = {5000, 2}, .size = {10, 4}, .pointer = {1, 0}});
  EXPECT_EQ(part.at(3, 1), (Texel{5003, 4, 0, 1}));
  EXPECT_EQ(part.at(0, 4), (Texel{1, 7, 0, 1}));
}

TEST(Sampling, TakesOneSliceOrFace) {
  Viewer viewer;
  viewer.dir.write(
      "a.comp", compute("layout(binding = 0, r32i) uniform writeonly iimage3D volume;",
                        "imageStore(volume, ivec3(gl_GlobalInvocationID), ivec4(gl_GlobalInvocationID.z));"));
  viewer.dir.write("b.frag",
                   fragment("layout(push_constant) uniform P { float cube_face; };", "vec4(cube_face)"));
  viewer.open_scene(
      "images.volume = { format = 'r32i', size = [4, 4, 4] }\nimages.sky = { cube = true, size = [4, 4] }\n"
      "[[passes]]\ncompute = 'a.comp'\n[[passes]]\nfragment = 'b.frag'\ntargets = 'sky'\n");
  viewer.draw();
  for (const char* image : {"volume", "sky"})
    EXPECT_EQ(sample(viewer, image, {.size = {4, 4}, .layer = 3}).at(1, 1)[0], 3) << image;
}

}  // namespace
}  // namespace kiln::test
