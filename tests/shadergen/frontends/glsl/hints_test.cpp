#include <fmt/core.h>

#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using Hints = std::vector<ParameterHint>;

const std::string look_block = "layout(binding = 7) uniform Look {\n  float gain;  // @default(2)\n};\n";
const std::string toy_entry = "void mainImage(out vec4 c, vec2 p) { c = vec4(gain); }\n";
const Hints gain_of_two{{"Look.gain", {2}}};

/// The members start on line 3.
Shader with_members(const std::string& members) {
  return must(compile_text(
      "a.comp", "#version 450\nlayout(binding = 0) uniform Look {\n" + members + "\n};\nvoid main() {}"));
}

TEST(Tags, CountAfterEveryFormOfLine) {
  for (const char* line : {"#line 1", "#line 100", "#line 100 2", "#line 3 \"other.glsl\"", "#line __LINE__",
                           "#define AT 40\n#line AT", "#if 0\n#line 9\n#endif"}) {
    const std::string block = fmt::format("{}\n{}", line, look_block);
    const MemoryFiles files{
        {"own.comp", "#version 450\n" + block + "void main() {}"},
        {"look.h", "#pragma once\n" + block},
        {"includes.comp", "#version 450\n#line 50\n#include \"look.h\"\n#include \"look.h\"\nvoid main() {}"},
        {"toy.glsl", block + toy_entry},
        {"toy_includes.glsl", "#include \"look.h\"\n" + toy_entry}};
    for (const char* main : {"own.comp", "includes.comp", "toy.glsl", "toy_includes.glsl"})
      EXPECT_EQ(must(compile_in_memory(main, files).shader).hints, gain_of_two) << main << ": " << line;
  }
}

TEST(Tags, StayWithTheirMemberWhenLineNumbersRepeat) {
  EXPECT_EQ(
      with_members("#line 3\nfloat other;\n#line 3\nfloat gain; // @default(2)\n#line 3\nfloat last;").hints,
      gain_of_two);
}

TEST(Tags, CountInAnExportAndAreReportedByItsLines) {
  const Shader shader =
      must(compile_text("a.json", R"({"info": {}, "renderpass": [
    {"type": "common", "code": "const float one = 1.0;"},
    {"type": "image", "code": "layout(binding = 7) uniform Look {\nfloat gain; // @default(2) @rnage(0, 1)\n};\n)"
                                  R"(void mainImage(out vec4 c, vec2 p) { c = vec4(gain); }"}]})"));
  ASSERT_EQ(shader.hints.size(), 1);
  EXPECT_EQ(shader.hints[0].default_value, std::vector<double>{2});
  EXPECT_EQ(shader.warnings.at(0).line, 2);
}

TEST(Tags, CountInEveryKindOfComment) {
  for (const char* members :
       {"float gain; /* @default(2) */", "/* @default(2) */ float gain;", "/** @default(2) */\nfloat gain;",
        "/*\r\n * @default(2)\r\n */\r\nfloat gain;", "float gain /* @default(2) */, other;",
        "float gain; /**< @default(2)\n */ float other;", "float gain; /* */ // @default (2)",
        "/// @default(2)\n///\nfloat gain;", "// @default(1)\nfloat gain; // @default(2)",
        "float other;\n/* @default(2) */ float gain;"}) {
    const Shader shader = with_members(members);
    EXPECT_EQ(shader.hints, gain_of_two) << members;
    EXPECT_EQ(to_string(shader.warnings), "") << members;
  }
}

TEST(Tags, OnOneLineGoToTheirOwnMembers) {
  for (const char* members : {"float a; /* @default(1) */ float b; /* @default(2) */",
                              "/* @default(1) */ float a; /* @default(2) */ float b;",
                              "/* @default(1) */ float a; float b; /* @default(2) */"}) {
    EXPECT_EQ(with_members(members).hints, (Hints{{"Look.a", {1}}, {"Look.b", {2}}})) << members;
  }
}

TEST(Tags, OfCodeThatIsCommentedOutDoNotCount) {
  for (const char* members :
       {"// float old; // @default(3)\nfloat gain;", "/* float old; // @default(3) */\nfloat gain;",
        "// @default(3)\n\nfloat gain;"})
    EXPECT_EQ(with_members(members).hints, Hints()) << members;
}

TEST(Tags, ThatAreMisspeltGetTheNearestName) {
  for (const auto& [wrong, right] : {std::pair("@defualt(1)", "'@default'?"),
                                     {"@Default(1)", "'@default'?"},
                                     {"@rang(0, 1)", "'@range'?"},
                                     {"@togle", "'@toggle'?"},
                                     {"@colur", "'@color'?"},
                                     {"@minimum(0)", "'@range'"}}) {
    const Diagnostics warnings = with_members(fmt::format("#line 70\nfloat gain; // {}", wrong)).warnings;
    ASSERT_EQ(warnings.size(), 1) << wrong;
    EXPECT_TRUE(contains(warnings[0].message, right)) << warnings[0].message;
    EXPECT_EQ(warnings[0].line, 4);
  }
}

TEST(Tags, OfOtherToolsAndAddressesPassInSilence) {
  const Shader shader = with_members(
      "/** @brief Gain, @param x @page p @name n @code @note @see f(1) @def D @todo @ref g @ 60 Hz */\n"
      "float gain; // By ann@default.org and bob@colours.example, @carol");
  EXPECT_EQ(shader.hints, Hints());
  EXPECT_EQ(to_string(shader.warnings), "");
}

TEST(Tags, OnASamplerAreReported) {
  const Shader shader =
      must(compile_text("a.glsl", look_block + "uniform sampler2D map; // @default(2)\n" + toy_entry));
  EXPECT_EQ(shader.warnings.at(0).code, "parameter-default");
}

}  // namespace
}  // namespace kiln::test
