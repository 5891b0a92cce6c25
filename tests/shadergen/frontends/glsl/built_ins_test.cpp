#include "shadergen/frontends/glsl/built_ins.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/memory_files.hpp"

namespace kiln::test {
namespace {

const glsl::BuiltIns& built_ins_of(Stage stage) { return glsl::built_ins({460}, {stage, {1, 3}, {1, 6}}); }

std::vector<std::string> spelt_overloads(std::string_view name) {
  std::vector<std::string> texts;
  for (glsl::Signature signature : built_ins_of(Stage::fragment).overloads(name)) {
    for (glsl::Signature::Parameter& parameter : signature.parameters) parameter.name.clear();
    texts.push_back(to_string(signature));
  }
  return texts;
}

TEST(BuiltIns, SpellsOverloadsAsTheSpecificationDoes) {
  EXPECT_THAT(spelt_overloads("modf"), testing::Contains("vec3 modf(vec3, out vec3)"));
  EXPECT_THAT(spelt_overloads("outerProduct"), testing::Contains("mat4x3 outerProduct(vec3, vec4)"));
  EXPECT_THAT(spelt_overloads("textureGatherOffsets"),
              testing::Contains("uvec4 textureGatherOffsets(usampler2D, vec2, ivec2[4])"));
}

TEST(BuiltIns, ListsOverloadsThatGlslangTakes) {
  std::string calls;
  for (const char* name : {"mix", "texture", "textureGrad", "frexp", "inverse", "clamp"}) {
    for (const glsl::Signature& signature : built_ins_of(Stage::fragment).overloads(name)) {
      if (to_string(signature).find("16") != std::string::npos ||
          to_string(signature).find("Rect") != std::string::npos)
        continue;
      std::string parameters;
      std::string arguments;
      for (int index = 0; const glsl::Signature::Parameter& parameter : signature.parameters) {
        const char* comma = index == 0 ? "" : ",";
        parameters += fmt::format("{}{} p{}", comma, parameter.type, index);
        arguments += fmt::format("{}p{}", comma, index++);
      }
      calls += fmt::format("{} f{}({}) {{ return {}({}); }}\n", signature.result, calls.size(), parameters,
                           name, arguments);
    }
  }
  const Result<Shader> shader =
      compile_text("a.frag",
                   "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                   "#extension GL_EXT_texture_shadow_lod : enable\n" +
                       calls + "void main() {}");
  EXPECT_GT(std::ranges::count(calls, '\n'), 150);
  EXPECT_TRUE(shader) << to_string(shader.error());
}

TEST(BuiltIns, DependOnTheStage) {
  EXPECT_EQ(built_ins_of(Stage::vertex).find("gl_Position")->type, "vec4");
  EXPECT_EQ(built_ins_of(Stage::fragment).find("gl_FragCoord")->type, "vec4");
  EXPECT_EQ(built_ins_of(Stage::fragment).find("gl_Position"), nullptr);
  EXPECT_EQ(built_ins_of(Stage::vertex).find("dFdx"), nullptr);
}

TEST(BuiltIns, NameTheExtensionsThatTheyNeed) {
  const glsl::BuiltIns& built_ins = built_ins_of(Stage::fragment);
  EXPECT_THAT(built_ins.find("subgroupAdd")->extensions,
              testing::ElementsAre("GL_KHR_shader_subgroup_arithmetic"));
  EXPECT_THAT(built_ins.find("sin")->extensions, testing::IsEmpty());
}

}  // namespace
}  // namespace kiln::test
