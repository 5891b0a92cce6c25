#include "tests/shadergen/language/marked_files.hpp"

namespace kiln::language {
namespace {

void expect_colours(const std::string& code) {
  const MarkedFiles marked(code);
  std::vector<Mark> found;
  for (const ColourLiteral& literal : find_colours(marked.files.at("a.frag")))
    found.emplace_back("a.frag", literal.range.begin);
  EXPECT_EQ(found, marked.marks) << code;
}

TEST(Colours, AreFoundByNameOrByLook) {
  expect_colours("vec3 baseColor = `vec3(1, 0, 0), c = mix(`vec3(0.2, .4, 0.9f), `vec3(1., 0.5, 0), t);");
  expect_colours("#define SKY_BLUE `vec3(0, 0, 1)\nvec3 v = vec3(0, 0, 1);");
  expect_colours("vec3 get_colour() { return `vec3(1); } void f() { fragColor = vec4(`vec3(0.5), 1); }");
}

TEST(Colours, AreNotFoundInGeometryOrOutOfRange) {
  expect_colours(
      "vec3 lightDir = vec3(0.5, 0.8, 0.1); float l = dot(col, vec3(0.2, 0.7, 0.1)); vec3 v = vec3(0.5);");
  expect_colours(
      "vec3 col = vec3(2.0, 0.5, 0.5) + vec3(-0.1, 0.2, 0.3) + vec3(a, 0.5, 0.1); // col = vec3(1, 0, 0)");
}

TEST(Colours, AreFoundInTheDefaultsOfColourParameters) {
  expect_colours(
      "uniform U {\nvec3 tint; // `@default(1, 0.5, 0)\n// @colour `@default(0, 0, 0, 1)\nvec4 sky;\n"
      "vec3 size; // @default(1, 1, 1)\nvec3 color; // @range(0, 2) @default(1, 1, 1)\n};");
}

TEST(Colours, HaveTheirValues) {
  EXPECT_EQ(find_colours("col = vec3(0.25, 1, 0);").at(0).colour, (Rgba{0.25, 1, 0, 1}));
  EXPECT_EQ(find_colours("col = vec4(0.5);").at(0).colour, (Rgba{0.5, 0.5, 0.5, 0.5}));
}

TEST(ColourText, ChangesOnlyWhatWasPicked) {
  EXPECT_EQ(colour_text("vec3(.5,0.2f,  1)", {128 / 255.0, 1, 0.25, 1}), "vec3(.5,1.0,  0.25)");
  EXPECT_EQ(colour_text("@default(1, 0, 0, 1)", {0, 1, 0, 0.5}), "@default(0, 1, 0, 0.5)");
}

TEST(ColourText, SpellsOutAGreyThatGainsAHue) {
  EXPECT_EQ(colour_text("vec3(0.5)", {0.5, 0, 1, 1}), "vec3(0.5, 0.0, 1.0)");
  EXPECT_EQ(colour_text("vec3(0.5)", {0.25, 0.25, 0.25, 1}), "vec3(0.25)");
}

}  // namespace
}  // namespace kiln::language
