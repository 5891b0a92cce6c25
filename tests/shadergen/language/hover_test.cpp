#include <fmt/core.h>

#include "tests/shadergen/language/marked_files.hpp"

namespace kiln::language {
namespace {

Hover hover_in(const std::string& code, const CompileOptions& options = {}) {
  const MarkedFiles marked(code);
  return hover(*marked.analysed("a.frag", options), marked.cursor).value();
}

TEST(Hover, GivesTheDeclarationAndItsComments) {
  const Hover found = hover_in(
      "// A heading.\n\n/// How bright.\n/* In lux. */\nconst float a = 1.0, gain[1] = {2}; // Or so.\nfloat "
      "x = $gain[0];");
  EXPECT_EQ(found.declaration, "const float gain[1] = {2}");
  EXPECT_EQ(found.comment, "How bright.\nIn lux.\nOr so.");
}

TEST(Hover, TakesAFunctionsCommentFromItsPrototype) {
  const Hover found = hover_in(
      "// Fades.\nvec3 fade(vec3 c, out float k);\nvec3 fade(vec3 c,\n  out float k) { return $fade(c, k); "
      "}");
  EXPECT_EQ(found.declaration, "vec3 fade(vec3 c, out float k)");
  EXPECT_EQ(found.comment, "Fades.");
}

TEST(Hover, GivesAParameterNoCommentOfItsFunction) {
  EXPECT_EQ(hover_in("// Fades.\nvoid fade(vec3 $c) {}").comment, "");
}

TEST(Hover, ShowsTheBuiltInOverloadThatIsCalled) {
  const Hover found = hover_in("vec3 c = $mix(vec3(0), vec3(1), 0.5);");
  EXPECT_EQ(found.declaration, "vec3 mix(vec3 x, vec3 y, float a)");
  EXPECT_THAT(found.comment, testing::HasSubstr("x * (1 - a)"));
}

TEST(Hover, ExpandsAMacroAsAtItsUse) {
  const Hover found =
      hover_in("#define SCALE(x) (x * K) // Scales.\nfloat a = $SCALE(1.0 + 2.0);\n#undef K\n#define K 9",
               {.defines = {{"K", "4.0"}}});
  EXPECT_EQ(found.declaration, "#define SCALE(x) (x * K)");
  EXPECT_EQ(found.expansion, "(1.0 + 2.0 * 4.0)");
  EXPECT_EQ(found.comment, "Scales.");
}

TEST(Hover, DoesNotRepeatAPlainMacro) {
  EXPECT_EQ(hover_in("#define PI 3.14\nfloat a = $PI;").expansion, "");
}

TEST(Hover, IsAbsentInACommentAndOnAKeyword) {
  for (const char* code : {"float x; // $x", "float x; /*\n$x */", "fl$oat x;"}) {
    const MarkedFiles marked(code);
    EXPECT_FALSE(hover(*marked.analysed(), marked.cursor)) << code;
  }
}

TEST(Hover, GivesOffsetsByTheSpecificationsRules) {
  const std::string members = " { float a; vec3 b; float c[2]; mat3 $d; } block;\nvoid main() { broken(";
  EXPECT_THAT(hover_in("layout(binding = 0) uniform B" + members).layouts,
              testing::ElementsAre("offset 64, size 48, matrix stride 16 in B (std140)"));
  EXPECT_THAT(hover_in("layout(push_constant) uniform B" + members).layouts,
              testing::ElementsAre("offset 48, size 48, matrix stride 16 in B (std430)"));
  EXPECT_THAT(hover_in("layout(buffer_reference, scalar) buffer B" + members).layouts,
              testing::ElementsAre("offset 24, size 36, matrix stride 12 in B (scalar)"));
}

TEST(Hover, GivesAStructsMemberInEachBlock) {
  EXPECT_THAT(
      hover_in("struct S { float a; float $b; };\nuniform U { float x; S s[2]; } u;\nbuffer B { float x; S "
               "s; } b;")
          .layouts,
      testing::ElementsAre("offset 20, size 4 in U.s[0] (std140)", "offset 8, size 4 in B.s (std430)"));
}

TEST(Hover, AgreesWithTheWholeShadersReflection) {
  const std::string text = R"(#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#define TWICE(n) (2 * n)
const int unused = 7, count = TWICE(2) - 1;
layout(constant_id = 0) const int taps = 5;
layout(buffer_reference) buffer Next { int value; };
struct Inner { vec2 i0; bool i1; };
layout(row_major) uniform;
layout(binding = 0) uniform A { float a0; mat2x3 a1; Inner a2[count]; layout(offset = 256) vec3 a3; float a4; };
layout(binding = 1, align = 32) buffer B { float b0; dvec3 b1; Next b2; uint8_t b3; float b4[taps]; } b;
layout(binding = 2, scalar) buffer C { float16_t c0; vec3 c1; Inner c2; } c;
layout(binding = 3, std430, align = 32) buffer D { float d0, d1; } d;
void main() { b.b0 = a0 + c.c1.x; }
)";
  const Shader shader =
      test::must(test::compile_text("a.frag", text, {.target = test::must(parse_target("vulkan1.3"))}));
  const std::shared_ptr<const Analysis> analysis =
      MarkedFiles(test::MemoryFiles{{"a.frag", text}}).analysed();
  ASSERT_EQ(shader.reflection.bindings.size(), 4U);
  for (const Binding& binding : shader.reflection.bindings) {
    for (const Member& member : binding.members) {
      EXPECT_THAT(hover(*analysis, {"a.frag", text.find(' ' + member.name) + 1}).value().layouts,
                  testing::ElementsAre(testing::ContainsRegex(
                      fmt::format("^offset {}, size {}\\W", member.offset, member.size))))
          << member.name;
    }
  }
}

}  // namespace
}  // namespace kiln::language
