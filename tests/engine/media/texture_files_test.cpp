// The readers of OpenEXR, DDS and KTX2, with no device.
#include "tests/engine/media/texture_files.hpp"

#include <gtest/gtest.h>

#include "engine/media/textures.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using media::decode_picture;
using media::Texels;
using project::ImageKind;
using Floats = std::vector<float>;

Texels decoded(const auto& file, const media::DecodeOptions& options = {}) {
  return must(decode_picture(file.bytes(), options));
}

Diagnostic refusal_of(const auto& file) { return error_of(decode_picture(file.bytes(), {})); }

std::string text_of(const Texels& texels) { return {texels.bytes.begin(), texels.bytes.end()}; }

Floats texel_of(const Texels& texels, std::size_t x = 0, std::size_t y = 0) {
  const Floats all = rgba_floats(texels);
  const float* first = &all.at(4 * (y * texels.size[0] + x));
  return {first, first + 4};
}

void expect_holds_its_values(const ExrFile& file) {
  const Texels texels = decoded(file);
  ASSERT_EQ(texels.size, (std::array<std::uint32_t, 3>{9, 5, 1}));
  EXPECT_EQ(texels.format, file.halves ? "rgba16f" : "rgba32f");
  const Floats values = rgba_floats(texels);
  const float tolerance = file.compression >= ExrFile::Compression::b44 ? 0.06F : 0;
  for (int at = 0; at < 4 * 9 * 5; ++at)
    ASSERT_NEAR(values[at], ExrFile::value_at(at % 4, at / 4 % 9, at / 4 / 9), tolerance) << at;
}

TEST(Exr, EveryCompressionIsReadInRowsAndInTiles) {
  for (int compression = 0; compression <= static_cast<int>(ExrFile::Compression::dwab); ++compression) {
    for (int layout = 0; layout < 8; ++layout) {
      SCOPED_TRACE(testing::Message() << compression << ' ' << layout);
      expect_holds_its_values({.halves = (layout & 1) != 0,
                               .compression = static_cast<ExrFile::Compression>(compression),
                               .tiled = (layout & 2) != 0,
                               .bottom_row_first = (layout & 4) != 0});
    }
  }
}

TEST(Exr, TheFirstOfSeveralPartsIsRead) { expect_holds_its_values({.parts = 3}); }

TEST(Exr, ChannelsAreChosenByName) {
  const auto first_texel = [](std::vector<std::string> names) {
    return texel_of(decoded(ExrFile{.channels = std::move(names)}));
  };
  EXPECT_EQ(first_texel({"B", "Z", "R", "G"}), (Floats{3, 4, 1, 1}));
  EXPECT_EQ(first_texel({"R", "G"}), (Floats{1, 2, 0, 1}));
  EXPECT_EQ(first_texel({"A", "Y"}), (Floats{2, 2, 2, 1}));
  EXPECT_EQ(first_texel({"v.AO.R", "v.AO.G", "v.Combined.R", "v.Combined.G", "v.Combined.B"}),
            (Floats{3, 4, 5, 1}));
  EXPECT_TRUE(contains(refusal_of(ExrFile{.channels = {"u", "v"}}).message, "'u'"));
}

TEST(Exr, OneChannelOfAnyNameIsGrey) {
  const float value = ExrFile::value_at(0, 3, 2);
  for (const char* name : {"Y", "R", "A", "depth.Z"})
    EXPECT_EQ(texel_of(decoded(ExrFile{.channels = {name}}), 3, 2), (Floats{value, value, value, 1})) << name;
}

TEST(Exr, LuminanceAndChromaBecomeColours) {
  const Floats texel = texel_of(must(decode_picture(chroma_exr({1, 0.5F, 0.25F}), {})), 3, 3);
  const Floats wanted{1, 0.5F, 0.25F, 1};
  for (std::size_t channel = 0; channel < 4; ++channel) EXPECT_NEAR(texel[channel], wanted[channel], 0.02);
}

TEST(Exr, ThePictureIsTheDisplayWindow) {
  const Texels texels = decoded(ExrFile{.data_window = {-2, 2, 2, 9}, .display_window = {{-1, 1, 4, 3}}});
  ASSERT_EQ(texels.size, (std::array<std::uint32_t, 3>{6, 3, 1}));
  EXPECT_EQ(texel_of(texels, 0, 1)[0], ExrFile::value_at(0, -1, 2));
  EXPECT_EQ(texel_of(texels, 3, 2)[2], ExrFile::value_at(2, 2, 3));
  EXPECT_EQ(texel_of(texels, 0, 0), Floats(4));
  EXPECT_EQ(texel_of(texels, 4, 2), Floats(4));
}

TEST(Dds, LayersHoldTheirOwnLevels) {
  const Texels texels =
      decoded(DdsFile{.size = {2, 2}, .levels = 2, .dxgi_format = 61, .layers = 2, .data = "abcdeABCDE"});
  EXPECT_EQ(text_of(texels), "abcdABCDeE");
  EXPECT_TRUE(texels.kind == ImageKind::array && texels.layers == 2 && texels.levels == 2);
}

TEST(Dds, AVolumesLevelsLoseSlices) {
  const Texels texels =
      decoded(DdsFile{.size = {1, 2, 2}, .levels = 2, .dxgi_format = 61, .data = "abcde"}, {.flip = true});
  EXPECT_EQ(text_of(texels), "badce");
  EXPECT_TRUE(texels.kind == ImageKind::volume && texels.size[2] == 2);
}

TEST(Dds, MasksPlaceTheChannels) {
  const auto read = [](std::array<std::uint32_t, 6> masked, std::string data) {
    return text_of(decoded(DdsFile{.masked = masked, .data = std::move(data)}));
  };
  EXPECT_EQ(read({0x41, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}, "bgra"), "rgba");
  EXPECT_EQ(read({0x40, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}, "bgrx"), "rgb\xFF");
  EXPECT_EQ(read({0x40, 24, 0xFF0000, 0xFF00, 0xFF}, "bgr"), "rgb\xFF");
  EXPECT_EQ(read({0x20001, 16, 0xFF, 0, 0, 0xFF00}, "la"), "llla");
  EXPECT_EQ(read({0x20000, 8, 0xFF000000}, "l"), "lll\xFF");
  EXPECT_EQ(read({0x20000, 16, 0xFFFF}, "lL"), "lLlLlL\xFF\xFF");
}

TEST(Dds, AnUnknownFormatIsRefusedByName) {
  EXPECT_TRUE(contains(refusal_of(DdsFile{.four_cc = "YUY2"}).message, "YUY2"));
  EXPECT_TRUE(contains(refusal_of(DdsFile{.dxgi_format = 103}).message, "DXGI_FORMAT 103"));
}

TEST(Ktx2, SupercompressedLevelsAreInflated) {
  for (const KtxFile::Scheme scheme : {KtxFile::Scheme::none, KtxFile::Scheme::zstd, KtxFile::Scheme::zlib}) {
    const Texels texels =
        decoded(KtxFile{.size = {2, 2}, .layers = 2, .scheme = scheme, .levels = {"abcdABCD", "eE"}});
    EXPECT_EQ(text_of(texels), "abcdABCDeE");
  }
}

TEST(Ktx2, OrientationAndSwizzleAreApplied) {
  const KtxFile file{.format = VK_FORMAT_B8G8R8_UNORM,
                     .size = {1, 2},
                     .metadata = {{"KTXorientation", "ru"}, {"KTXswizzle", "ggar"}, {"A", "b"}},
                     .levels = {"bgrBGR"}};
  EXPECT_EQ(text_of(decoded(file)), "GG\xFFRgg\xFFr");
}

TEST(Ktx2, SrgbIsTheFilesUnlessItIsStated) {
  const auto format_of = [](VkFormat format, const media::DecodeOptions& options) {
    return decoded(KtxFile{.format = format, .levels = {random_bytes(16)}}, options).format;
  };
  EXPECT_EQ(format_of(VK_FORMAT_BC7_SRGB_BLOCK, {}), "rgba8_srgb");
  EXPECT_EQ(format_of(VK_FORMAT_BC7_SRGB_BLOCK, {.linear = true}), "rgba8");
  EXPECT_EQ(format_of(VK_FORMAT_BC7_UNORM_BLOCK, {}), "rgba8");
  EXPECT_EQ(format_of(VK_FORMAT_BC7_UNORM_BLOCK, {.srgb = true}), "rgba8_srgb");
  EXPECT_EQ(format_of(VK_FORMAT_BC6H_UFLOAT_BLOCK, {.srgb = true}), "rgba16f");
}

TEST(Ktx2, WhatKilnLacksIsRefusedByName) {
  const std::pair<KtxFile, const char*> cases[] = {
      {{.format = VK_FORMAT_UNDEFINED, .scheme = KtxFile::Scheme::basis_lz}, "Basis Universal (ETC1S)"},
      {{.format = VK_FORMAT_UNDEFINED, .colour_model = 166}, "Basis Universal (UASTC)"},
      {{.format = VK_FORMAT_ASTC_6x6_SRGB_BLOCK}, "ASTC"},
      {{.format = VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK}, "ETC2"}};
  for (const auto& [file, name] : cases) EXPECT_TRUE(contains(refusal_of(file).message, name)) << name;
  EXPECT_TRUE(contains(error_of(decode_picture("\xABKTX 11\xBB\r\n\x1A\n", {})).message, "KTX 1"));
}

TEST(TextureFiles, SixFacesKeepTheirLevels) {
  const auto face = [](const std::filesystem::path& file) {
    const char letter = file == "a" ? 'a' : 'b';
    return KtxFile{.size = {2, 2}, .levels = {std::string(4, letter), std::string(1, letter)}}.bytes();
  };
  const Texels cube = must(media::load_texture({.files = {"a", "b", "b", "b", "b", "a"}}, face));
  EXPECT_EQ(text_of(cube), "aaaa" + std::string(16, 'b') + "aaaa" + "abbbba");
}

TEST(TextureFiles, EveryTruncationIsRefused) {
  for (const auto& files : {exr_examples(), dds_examples(), ktx2_examples()}) {
    for (const std::string& file : files) {
      for (std::size_t length = 0; length <= file.size(); ++length) {
        ASSERT_EQ(decode_picture(file.substr(0, length), {}).has_value(), length == file.size())
            << file.substr(0, 4) << ' ' << &file - files.data() << " at " << length;
      }
    }
  }
}

TEST(TextureFiles, AHugeOneIsRefusedFromItsHeader) {
  const std::string files[] = {
      ExrFile{.display_window = {{0, 0, 16383, 16383}}}.bytes(),
      DdsFile{.size = {16385, 1}, .four_cc = "DXT1"}.bytes(),
      DdsFile{.size = {16384, 16384}, .levels = 2, .four_cc = "DXT1"}.bytes(),
      DdsFile{.dxgi_format = 28, .layers = 0x80000000, .cube = true}.bytes(),
      KtxFile{.size = {2048, 2048, 2048}, .scheme = KtxFile::Scheme::zstd, .levels = {"a"}}.bytes(),
      KtxFile{.layers = 2049}.bytes()};
  for (const std::string& file : files) EXPECT_EQ(error_of(decode_picture(file, {})).code, "scene-limit");
}

}  // namespace
}  // namespace kiln::test
