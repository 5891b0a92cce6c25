// The parts of a scene that need no device.
#include "shadergen/base/files.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include <gtest/gtest.h>
#include <stb_image_write.h>

#include <kiln/utf8_path.hpp>

#include "engine/media/png.hpp"
#include "engine/media/textures.hpp"
#include "engine/scene/migration.hpp"
#include "shadergen/project/description.hpp"
#include "shadergen/project/saved_values.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using namespace media;
using namespace project;
using namespace scene;

TEST(Description, AFaultHasItsLineAndTheNearestName) {
  struct Case {
    std::string text;
    std::uint32_t line;
    const char* code;
    const char* message;
  };
  const std::string pass = "version = 1\n[[passes]]\nfragment = 'a.frag'\n";
  const Case cases[] = {
      {"", 1, "scene-version", "'version = 1'"},
      {"\nversion = 2\nnew_key = 1", 2, "scene-version", "version 2"},
      {"version = 1\n[camera\n", 2, "scene-syntax", "expected ']'"},
      {"version = 1\n[image.a]", 2, "scene-unknown-key", "did you mean 'images'?"},
      {"version = 1\n[passes]", 2, "scene-value", "[[passes]]"},
      {"version = 1\n[images.a]\nformat = 'rgba16F'", 3, "scene-unknown-name", "did you mean 'rgba16f'?"},
      {"version = 1\n[images.a]\nsize = [0, 4]", 3, "scene-value", "2 to 3 whole numbers from 1 to 16384"},
      {"version = 1\n[images.a]\nscale = nan", 3, "scene-value", "a number from"},
      {"version = 1\n[images.a]\nfile = 'a.png'\nscale = 2", 4, "scene-value", "an image from a file"},
      {"version = 1\n[images.a]\n[buffers.a]", 3, "scene-value", "both an image and a buffer"},
      {"version = 1\n[[passes]]\nname = 'a'", 2, "scene-value", "needs a 'fragment'"},
      {"version = 1\nshaders.blur.file = 'b.frag'\n[[passes]]\nfragment = 'blurr'", 4, "scene-unknown-name",
       "'blur'?"},
      {"version = 1\n" + std::string(9000, 'a'), 2, "scene-limit", "longer"},
      {pass + "target = 'a'", 4, "scene-unknown-key", "did you mean 'targets'?"},
      {pass + "targets = [\n'picture',\n'hrd']\n[images.hdr]", 6, "scene-unknown-name",
       "did you mean 'hdr'?"},
      {pass + "targets = ['picture', 'a']\n[images.a]\nscale = 2", 4, "scene-value", "the same 'size'"},
      {pass + "targets = []", 2, "scene-value", "'depth'"},
      {pass + "depth = 'picture'", 4, "scene-value", "needs format"},
      {pass + "bind.a = 'picture.prevous'", 4, "scene-unknown-name", "did you mean 'picture.previous'?"},
      {pass + "blend = 'screen'", 4, "scene-unknown-name", "the choices are"},
      {pass + "cull = 'back'", 4, "scene-value", "without a 'vertex' shader"},
      {pass + "vertex = 'a.vert'\nmesh = 'spere'", 5, "scene-unknown-name", "did you mean 'sphere'?"},
      {pass + "parameters.tint = '1'", 4, "scene-value", "'tint' must be a number"}};
  for (const Case& wrong : cases) {
    const Diagnostic error = error_of(parse_description(wrong.text, "kiln.toml"));
    EXPECT_TRUE(error.file == "kiln.toml" && error.line == wrong.line && error.code == wrong.code &&
                contains(error.message, wrong.message))
        << wrong.text.substr(0, 200) << "\ngave " << error.code << ' ' << to_string(error);
  }
}

TEST(Description, NamesPathsAndDefinesAreCompleted) {
  const Description scene =
      must(parse_description("\xEF\xBB\xBFversion = 1\r\nparameters.sun.colour = [[1, 2], [true]]\r\n"
                             "shaders.s = { file = 'é b.frag', defines = { A = 1, B = 2.0, C = true } }\r\n"
                             "passes = [{ fragment = 's', defines.A = 'x' }, { fragment = 's' }]\r\n",
                             "here/kiln.toml"));
  EXPECT_EQ(names_of(scene.passes), (std::vector<std::string>{"s", "s-2"}));
  EXPECT_EQ(to_utf8(scene.passes[0].shaders[0].file), "here/é b.frag");
  EXPECT_EQ(scene.passes[0].defines, (std::vector<Define>{{"A", "x"}, {"B", "2.0"}, {"C", "1"}}));
  EXPECT_EQ(find_named(scene.parameters, "sun.colour")->value, (std::vector<double>{1, 2, 1}));
}

TEST(Description, EveryTruncationOfASampleIsReadOrRefused) {
  const std::string text = must(read_file(source_path("assets/scenes/bloom/kiln.toml")));
  for (std::size_t size = 0; size < text.size(); ++size) {
    const Result<Description> scene = parse_description(text.substr(0, size), "kiln.toml");
    ASSERT_TRUE(scene || error_of(scene).line > 0) << size;
  }
}

TEST(SavedValues, AreOfVersionTwoOnlyWithACamera) {
  EXPECT_TRUE(contains(format_saved_values({}), "\nversion = 1\n"));
  EXPECT_TRUE(contains(format_saved_values({.camera = CameraPose()}), "\nversion = 2\n"));
}

TEST(SavedValues, ComeBackExactlyUnderAnyName) {
  SavedValues values;
  values.passes["a \"pass\"\né"].parameters = {{"lights[2].colour", {0.1, -1e-30, 1e15, 3e18, 1e300}},
                                               {"none", {}}};
  values.passes["b"].parameters = {{"x", {static_cast<double>(0.1F)}}, {"far", {-HUGE_VAL}}};
  values.passes["b"].choices = {.variants = {{"A", ""}, {"B", std::nullopt}, {"C", "false"}, {"D", "0"}},
                                .constants = {{"12", -3}, {"gain", 0.1}}};
  for (const char* wrong :
       {"variants.a = 1", "variants.a.B = [1]", "constants.a.n = [1, 2]", "constants.a = 1"})
    EXPECT_EQ(error_of(parse_saved_values(std::string("version = 1\n") + wrong, "v.toml")).line, 2) << wrong;
  EXPECT_EQ(must(parse_saved_values(format_saved_values(values), "v.toml")), values);
  values.camera = CameraPose{{0.1, -1e-9, 3e7}, 1e-7, -725.3, 90, "a \"é\".glb"};
  values.passes["table"].parameters["weights"].assign(1000, 1.0 / 3);
  EXPECT_EQ(must(parse_saved_values(format_saved_values(values), "v.toml")), values);
}

std::vector<Member> block_of(const std::string& declarations) {
  std::string text =
      "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
      "layout(local_size_x = 1) in;\n" +
      declarations + "\nvoid main() {}";
  return must(compile("a.comp", {.read_file = [&](const auto&) { return text; }}).shader)
      .reflection.bindings[0]
      .members;
}

TEST(Migration, FollowsNamesThroughNestingMajornessAndNarrowScalars) {
  const BufferLayout from{block_of("struct S { uint8_t a; float16_t b; int16_t c; };"
                                   "layout(binding = 0) buffer B { double d; mat2 m; S s[]; };"),
                          1000};
  const BufferLayout to{
      block_of("struct S { float16_t b; float c; uint8_t a; };"
               "layout(binding = 0) buffer B { layout(row_major) mat2 m; double d; S renamed[]; };"),
      600};
  std::vector<std::array<std::uint32_t, 6>> moves;
  const std::optional<std::vector<Move>> planned = plan_migration(from, to);
  for (const Move& move : *planned)
    moves.push_back({move.from, move.to, move.bytes, move.count, move.from_stride, move.to_stride});
  EXPECT_EQ(moves, (decltype(moves){{8, 0, 4, 1},
                                    {12, 8, 4, 1},
                                    {16, 4, 4, 1},
                                    {20, 12, 4, 1},
                                    {0, 16, 4, 1},
                                    {4, 20, 4, 1},
                                    {26, 24, 2, 600, 6, 12},
                                    {24, 32, 1, 600, 6, 12}}));
  EXPECT_FALSE(layouts_agree(from.members, to.members));
  EXPECT_TRUE(layouts_agree(from.members, block_of("layout(binding = 0) buffer B { uint words[]; };")));

  const BufferLayout huge{block_of("layout(binding = 0) buffer B { float grid[512][512][512]; };")};
  EXPECT_FALSE(plan_migration(huge, huge));
}

TEST(Textures, EveryTruncationIsRefused) {
  constexpr int width = 9;
  constexpr int height = 4;
  std::array<std::uint8_t, std::size_t{3} * width * height> levels{};
  std::iota(levels.begin(), levels.end(), std::uint8_t{1});
  const std::vector<float> light(levels.begin(), levels.end());
  const auto append = [](void* file, void* bytes, int size) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
  };
  std::map<std::string, std::string> files;
  stbi_write_png_to_func(append, &files["a.png"], width, height, 3, levels.data(), 0);
  stbi_write_jpg_to_func(append, &files["a.jpg"], width, height, 3, levels.data(), 90);
  stbi_write_tga_to_func(append, &files["a.tga"], width, height, 3, levels.data());
  stbi_write_bmp_to_func(append, &files["a.bmp"], width - 1, height, 3, levels.data());
  stbi_write_hdr_to_func(append, &files["runs.hdr"], width, height, 3, light.data());
  stbi_write_hdr_to_func(append, &files["flat.hdr"], height, width, 3, light.data());
  for (const auto& file : files) {
    for (std::size_t length = 0; length <= file.second.size(); ++length) {
      const auto cut = [&](const auto&) { return file.second.substr(0, length); };
      EXPECT_EQ(load_texture({.files = {file.first}}, cut).has_value(), length == file.second.size())
          << file.first << " at " << length;
    }
  }
}

TEST(Png, KeepsItsPixelsAndItsText) {
  const Picture picture{2, 1, {1, 2, 3, 255, 9, 9, 9, 255}};
  const std::string png = must(encode_png_with(picture, {"Driver", "llvmpipe"}));
  EXPECT_EQ(must(decode_picture(png, {})).bytes, picture.pixels);
  EXPECT_EQ(png_text(png, "Driver"), "llvmpipe");
  EXPECT_EQ(png_text(png, "Drive"), "");
  for (std::size_t length = 0; length < png.find("llvmpipe") + 8; ++length)
    EXPECT_EQ(png_text(png.substr(0, length), "Driver"), "") << length;
}

TEST(Textures, AHugePictureIsRefusedFromItsHeader) {
  const auto header = [](const auto&) {
    return std::string("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16000 +X 16000\n");
  };
  EXPECT_EQ(error_of(load_texture({.files = {"a.hdr"}}, header)).code, "scene-limit");
}

}  // namespace
}  // namespace kiln::test
