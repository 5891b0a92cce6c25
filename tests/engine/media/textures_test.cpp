// DDS and KTX2 files on a device.
#include "engine/media/textures.hpp"

#include <cmath>
#include <cstring>

#include "engine/media/texel_codings.hpp"
#include "tests/engine/media/texture_files.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {
namespace {

/// Has the device decode the texels, by a blit to floats.
std::vector<float> decoded_by_device(VkFormat format, VkExtent3D size, const std::string& stored) {
  const gpu::Vulkan& vk = device().vk();
  constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  const gpu::Buffer upload =
      must(scene::upload(vk, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, {std::as_bytes(std::span(stored))}));
  const gpu::Image coded = must(gpu::create_image(vk, {format, size, usage}));
  const gpu::Image wide = must(gpu::create_image(vk, {VK_FORMAT_R32G32B32A32_SFLOAT, size, usage}));
  std::vector<float> values(std::size_t{4} * size.width * size.height);
  const gpu::Buffer result = must(gpu::create_buffer(
      vk, sizeof(float) * values.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  submit_and_wait([&](VkCommandBuffer cmd) {
    for (const gpu::Image* image : {&coded, &wide})
      gpu::image_barrier(vk, cmd, *image->handle, {}, gpu::transfer_write);
    gpu::copy_to_image(vk, cmd, upload, coded);
    gpu::image_barrier(vk, cmd, *coded.handle, gpu::transfer_write, gpu::transfer_read);
    const VkImageSubresourceLayers level{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const auto corner = std::bit_cast<VkOffset3D>(size);
    const VkImageBlit whole{level, {{}, corner}, level, {{}, corner}};
    vk.CmdBlitImage(cmd, *coded.handle, gpu::transfer_read.layout, *wide.handle, gpu::transfer_write.layout,
                    1, &whole, VK_FILTER_NEAREST);
    gpu::image_barrier(vk, cmd, *wide.handle, gpu::transfer_write, gpu::transfer_read);
    gpu::copy_to_buffer(vk, cmd, wide, result);
  });
  std::memcpy(values.data(), result.bytes.data(), result.bytes.size());
  return values;
}

/// Random blocks reach every mode and partition. The sides end within a block.
void expect_decodes_as_device(VkFormat format, std::uint32_t side, float tolerance) {
  SCOPED_TRACE(format);
  const std::string stored = random_bytes(media::find_vulkan_coding(format)->stored_bytes(side, side));
  const KtxFile file{.format = format, .size = {side, side}, .levels = {stored}};
  const std::vector<float> ours = rgba_floats(must(media::decode_picture(file.bytes(), {})));
  const std::vector<float> theirs = decoded_by_device(format, {side, side, 1}, stored);
  for (std::size_t at = 0; at < ours.size(); ++at) {
    if (ours[at] == theirs[at] || (std::isnan(ours[at]) && std::isnan(theirs[at]))) continue;
    ASSERT_NEAR(ours[at], theirs[at], tolerance) << at;
  }
}

TEST(BlockCompression, Bc6hAndBc7AreExactlyAsTheDeviceDecodesThem) {
  expect_decodes_as_device(VK_FORMAT_BC6H_UFLOAT_BLOCK, 254, 0);
  expect_decodes_as_device(VK_FORMAT_BC6H_SFLOAT_BLOCK, 254, 0);
  expect_decodes_as_device(VK_FORMAT_BC7_UNORM_BLOCK, 382, 1e-6F);
}

// Devices round these each in their own way.
TEST(BlockCompression, Bc1ToBc5AreNearlyAsTheDeviceDecodesThem) {
  for (const VkFormat format :
       {VK_FORMAT_BC1_RGB_UNORM_BLOCK, VK_FORMAT_BC1_RGBA_UNORM_BLOCK, VK_FORMAT_BC2_UNORM_BLOCK,
        VK_FORMAT_BC3_UNORM_BLOCK, VK_FORMAT_BC4_UNORM_BLOCK, VK_FORMAT_BC5_UNORM_BLOCK})
    expect_decodes_as_device(format, 61, 2.1F / 255);
  for (const VkFormat format : {VK_FORMAT_BC4_SNORM_BLOCK, VK_FORMAT_BC5_SNORM_BLOCK,
                                VK_FORMAT_BC3_SRGB_BLOCK, VK_FORMAT_BC7_SRGB_BLOCK})
    expect_decodes_as_device(format, 61, 0.02F);
}

TEST(TexelCodings, PackedFormatsAreAsTheDeviceDecodesThem) {
  for (const VkFormat format :
       {VK_FORMAT_R5G6B5_UNORM_PACK16, VK_FORMAT_A1R5G5B5_UNORM_PACK16, VK_FORMAT_B8G8R8A8_UNORM,
        VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_B10G11R11_UFLOAT_PACK32,
        VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, VK_FORMAT_R16G16_SNORM})
    expect_decodes_as_device(format, 15, 1.0F / 255);
}

class TextureScene : public testing::Test, public Viewer {
 protected:
  /// Whether the condition holds for `map`, a sampler of that type. `at(X)` gives a texel's red byte.
  void expect_holds(const auto& file, const std::string& type, const std::string& condition) {
    dir.write("map.texture", file.bytes());
    dir.write("a.frag", checking("layout(binding = 0) uniform " + type +
                                     " map;\n#define at(texel) round((texel).r * 255)",
                                 condition));
    open_scene("[images.map]\nfile = 'map.texture'\n[[passes]]\nfragment = 'a.frag'");
    EXPECT_EQ(next_pixel(), green) << errors();
  }
};

TEST_F(TextureScene, AFilesMipmapsAreKept) {
  expect_holds(KtxFile{.size = {4, 2}, .levels = {"aaaaaaaa", "bc"}}, "sampler2D",
               "textureQueryLevels(map) == 2 && at(texelFetch(map, ivec2(1, 0), 1)) == 99");
}

TEST_F(TextureScene, AFileWithoutMipmapsGetsThem) {
  expect_holds(KtxFile{.size = {2, 1}, .levels = {"ae"}}, "sampler2D", "at(textureLod(map, uv, 1)) == 99");
}

TEST_F(TextureScene, ACubeHasItsFacesInOrder) {
  expect_holds(
      DdsFile{.size = {2, 2},
              .levels = 2,
              .dxgi_format = 61,
              .cube = true,
              .data = "aaaaAbbbbBccccCddddDeeeeEffffF"},
      "samplerCube",
      "at(textureLod(map, vec3(0, -1, 0), 0)) == 100 && abs(at(textureLod(map, vec3(0, 0, 1), 1)) - 69) < 1");
}

TEST_F(TextureScene, ArraysAndVolumesSuitTheirSamplers) {
  expect_holds(KtxFile{.layers = 3, .levels = {"abc"}}, "sampler2DArray",
               "at(texture(map, vec3(uv, 2))) == 99");
  expect_holds(KtxFile{.size = {1, 1, 2}, .levels = {"ab", "z"}}, "sampler3D",
               "at(texelFetch(map, ivec3(0, 0, 1), 0)) == 98 && at(texelFetch(map, ivec3(0), 1)) == 122");
  expect_holds(KtxFile{.layers = 2, .faces = 6, .levels = {"aaaaaacccccc"}}, "samplerCubeArray",
               "at(texture(map, vec4(0, 1, 0, 1))) == 99");
}

TEST_F(TextureScene, MipmapsAreFlippedForShadertoy) {
  dir.write("map.ktx2", KtxFile{.size = {1, 4}, .levels = {"aaaa", "bc"}}.bytes());
  dir.write("a.glsl",
            "void mainImage(out vec4 colour, vec2 at) { colour = texelFetch(iChannel0, ivec2(0), 1); }");
  open_scene("[images.iChannel0]\nfile = 'map.ktx2'\n[[passes]]\nfragment = 'a.glsl'");
  EXPECT_EQ(next_pixel()[0], 'c') << errors();
}

TEST_F(TextureScene, ASavedFileMayChangeItsShape) {
  expect_holds(KtxFile{.layers = 1, .levels = {"a"}}, "sampler2DArray", "textureSize(map, 0).z == 1");
  dir.write("map.texture", KtxFile{.size = {2, 1}, .layers = 2, .levels = {"abcd", "ef"}}.bytes());
  EXPECT_TRUE(shows({255, 0, 0, 255}));
  dir.write("map.texture", KtxFile{.levels = {"a"}}.bytes());
  EXPECT_TRUE(complains("the image 'map' is 2D"));
}

}  // namespace
}  // namespace kiln::test
