// GLSL that glslang takes and Vulkan does not is refused at its line, and in its own words.
#include <algorithm>
#include <regex>

#include <gtest/gtest.h>

#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

struct RefusedSource {
  std::string name;
  std::string file;
  /// What follows `#version 460`. The line to blame ends in a comment.
  std::string text;
  std::string says;
  Target target;
};

std::vector<RefusedSource> refused_sources() {
  const Target bare = device_with({1, 3}, {});
  return {
      {"RectangleSampler", "a.frag", R"(
        layout(location = 0) out vec4 colour;
        layout(binding = 0) uniform sampler2DRect film; //
        void main() { colour = texture(film, vec2(1)); })",
       "'film' is a rectangle sampler"},
      {"PixelCenter", "a.frag", R"(
        layout(location = 0) out vec4 colour;
        layout(pixel_center_integer) in vec4 gl_FragCoord; //
        void main() { colour = gl_FragCoord; })",
       "Vulkan does not have 'pixel_center_integer'"},
      {"BuiltInOfALaterVulkan",
       "a.vert",
       R"(
        #extension GL_KHR_shader_subgroup_basic : require
        void main() {
          gl_Position = vec4(0);
          gl_Position.x = gl_SubgroupSize; //
        })",
       "'gl_SubgroupSize' needs",
       {.vulkan = {1, 0}}},
      {"MemoryModel",
       "a.comp",
       R"(
        #extension GL_KHR_memory_scope_semantics : require
        #pragma use_vulkan_memory_model //
        void main() {})",
       "the Vulkan memory model needs Vulkan 1.1",
       {.vulkan = {1, 0}}},
      {"MemberThatNeedsAFeature", "a.comp", R"(
        layout(binding = 0) buffer Sums {
          float rough;
          double exact; //
        };
        void main() { rough = 1; })",
       "'exact' needs shaderFloat64", bare},
      {"LocalThatNeedsAFeature", "a.comp", R"(
        layout(binding = 0) buffer Sums { float rough; };
        void main() {
          rough += 1;
          double exact = rough; //
          rough = float(exact * exact);
        })",
       "a double needs shaderFloat64", bare},
      {"ComputedSpecializationDefault", "a.comp", R"(
        layout(binding = 1) buffer Fine { float fine; };
        layout(constant_id = 0) const int first = 1;
        layout(constant_id = 1) const int second = first + 1; //
        void main() { fine = second; })",
       "'second' has a constant_id"},
      {"SamplerInAStruct", "a.frag", R"(
        struct Material { sampler2D albedo; }; //
        uniform Material material;
        void main() {})",
       "'Material' holds a sampler"},
      {"RowOfDescriptors", "a.frag", R"(
        layout(binding = 0) uniform sampler2D maps[2][2];
        vec4 first(sampler2D row[2]) { return texture(row[0], vec2(0)); }
        void main() {
          first(maps[1]); //
        })",
       "takes a whole row"},
      {"EmptyArray", "a.comp", R"(
        layout(constant_id = 0) const int count = 1;
        layout(binding = 0) uniform sampler2D maps[count - 1]; //
        void main() { textureLod(maps[0], vec2(0), 0); })",
       "'maps'"},
  };
}

class GlslRefusals : public testing::TestWithParam<RefusedSource> {};

INSTANTIATE_TEST_SUITE_P(, GlslRefusals, testing::ValuesIn(refused_sources()),
                         [](const auto& named) { return named.param.name; });

TEST_P(GlslRefusals, NameTheLineAndNoSpirv) {
  const RefusedSource& source = GetParam();
  const std::string before = source.text.substr(0, source.text.find("//"));
  const Diagnostic refusal =
      error_of(compile_text(source.file, "#version 460" + source.text, {.target = source.target}));
  EXPECT_EQ(refusal.file, source.file);
  EXPECT_EQ(refusal.line, 1 + std::ranges::count(before, '\n'));
  EXPECT_TRUE(contains(refusal.message, source.says)) << refusal.message;
  EXPECT_FALSE(std::regex_search(refusal.message, std::regex("%|\\bOp[A-Z]|capability"))) << refusal.message;
}

TEST(GlslRefusal, NamesTheIncludedFile) {
  const MemoryFiles files{
      {"a.frag", "#version 460\n#include \"film.glsl\"\nvoid main() { texture(film, vec2(1)); }"},
      {"film.glsl", "#if 0\nfilm\n#endif\nlayout(binding = 0) uniform sampler2DRect film;"}};
  const Diagnostic refusal =
      error_of(compile_in_memory("a.frag", files, {.optimize = true, .strip = true}).shader);
  EXPECT_EQ(refusal.file, "film.glsl");
  EXPECT_EQ(refusal.line, 4U);
}

TEST(GlslRefusal, CostsASuccessNoSecondReading) {
  int readings = 0;
  const auto read = [&](const std::filesystem::path&) -> Result<std::string> {
    ++readings;
    return "#version 460\nvoid main() {}";
  };
  EXPECT_TRUE(compile("a.comp", {.read_file = read}).shader);
  EXPECT_EQ(readings, 1);
}

}  // namespace
}  // namespace kiln::test
