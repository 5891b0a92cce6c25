// The parts of the inspector that draw nothing. tests/tools/inspector_test.py drives the rest.
#include <algorithm>

#include <gtest/gtest.h>

#include "engine/ui/inspector/descriptions.hpp"
#include "engine/ui/inspector/panels.hpp"
#include "engine/ui/inspector/syntax.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using namespace inspector;

/// The line after its last float has moved, or "" if it has none.
std::string dragged(std::string line, double steps) {
  bool in_comment = false;
  std::optional<Literal> last;
  for (const Lexeme& lexeme : split_line(line, in_comment)) {
    if (const std::optional<Literal> literal = float_literal(line, lexeme)) last = literal;
  }
  return last ? line.replace(last->start, last->length, last->moved(steps)) : "";
}

TEST(Searching, FollowsTheTextAtOnceAndStatesWithinFrames) {
  Runtime runtime({.watch_files = false});
  const TempDir dir;
  const std::filesystem::path file = dir.write("a.comp", "#version 450\nvoid main() {}");
  for (int number = 0; number < 150; ++number)
    runtime.shaders({file}, [](auto) {}, {.defines = {{"N", std::to_string(number)}}});
  runtime.wait();
  PipelineFilter search;
  const auto found_by = [&](const char* text) {
    search.filter = ImGuiTextFilter(text);
    search.filter.Build();
    return search.run(runtime).size();
  };
  EXPECT_EQ(found_by("N=14"), 11U);
  EXPECT_EQ(found_by("stale"), 0U);

  runtime.file_changed(dir.write("a.comp", "#version 450\nvoid main() { oops; }"));
  runtime.wait();
  found_by("stale");
  EXPECT_EQ(found_by("stale"), 150U);
  runtime.remove(runtime.pipelines().front());
  EXPECT_EQ(found_by("stale"), 149U);
}

TEST(Literals, MoveInStepsAndStayGoodCode) {
  EXPECT_EQ(dragged("x = 1.5f;", 25), "x = 1.75f;");
  EXPECT_EQ(dragged("x = 2.;", 100), "x = 3.0;");
  EXPECT_EQ(dragged("x = .5;", -600), "x = -0.1;");
  EXPECT_EQ(dragged("x = -0.5;", 600), "x = 0.1;");
  EXPECT_EQ(dragged("x = y-0.5;", -600), "x = y- -0.1;");
  EXPECT_EQ(dragged("return -1.0;", 100), "return 0.0;");
  EXPECT_EQ(dragged("x = 1e-3;", 1), "x = 0.00101;");
  EXPECT_EQ(dragged("x = 43758.5453;", 1), "x = 43858.5;");
  for (const char* none : {"i = 10;", "u = 0xE1;", "v2.x", "// 1.0", "/* 1.0 */"})
    EXPECT_EQ(dragged(none, 1), "") << none;
}

Shader with_block(const std::string& members) {
  return must(
      compile_text("a \"b\".frag",
                   "#version 450\nlayout(location = 0) out vec4 c;\nlayout(binding = 0) uniform Look {\n" +
                       members + "\n};\nvoid main() {\n  c = vec4(sin(gain));\n}",
                   {.debug_lines = true}));
}

TEST(Descriptions, NameWhatAReloadChangedAndLinkRowsToLines) {
  const std::array before{with_block("float gain;")};
  const std::array after{with_block("vec2 shift; float gain;")};
  EXPECT_EQ(interface_changes(before, after),
            (std::vector<std::string>{"- float Look.gain at 0", "+ vec2 Look.shift at 0",
                                      "+ float Look.gain at 8"}));

  const Listing listing = disassembly_of(before[0]);
  const auto sine =
      std::ranges::find_if(listing.rows, [](const Listing::Row& row) { return contains(row.text, " Sin "); });
  ASSERT_NE(sine, listing.rows.end());
  EXPECT_EQ(sine->line, 7);
  EXPECT_EQ(listing.files.at(sine->file), "a \"b\".frag");
  EXPECT_EQ(listing.rows.back().text, "OpFunctionEnd");
}

TEST(Hints, ThatCannotCountAreWarnedOf) {
  for (const char* members :
       {"vec2 v; // @default(1)\nfloat gain;", "float gain;\nfloat w[2]; // @default(1, 2)"})
    EXPECT_EQ(with_block(members).warnings.at(0).code, "parameter-default") << members;
  EXPECT_EQ(with_block("float gain; };\nstruct S {\nfloat x; // @range(0, 1)").warnings.at(0).code,
            "parameter-hint");
}

TEST(Hints, FollowThePreprocessorThroughIncludes) {
  const MemoryFiles files{
      {"a.comp",
       "// Two\n// lines.\n#version 450\n#define PAIR highp vec2\n#include \"look.glsl\"\n"
       "layout(push_constant) uniform Push {\n  layout(offset = 16) mat2x3 m;  // @default(1, 2, 3, 4, 5, "
       "6)\n};\n"
       "void main() {}"},
      {"look.glsl",
       "layout(binding = 0) uniform Look {\n#ifdef WIDE\n  PAIR gain;  // @default(1, 2)\n#else\n"
       "  /* Or\n  one. */\n  // @default(3)\n  float gain;\n#endif\n} look;"}};
  const ParameterHint matrix{"Push.m", {1, 2, 3, 4, 5, 6}};
  const Shader narrow = must(compile_in_memory("a.comp", files).shader);
  EXPECT_EQ(narrow.hints, (std::vector<ParameterHint>{{"look.gain", {3}}, matrix}));
  EXPECT_TRUE(narrow.warnings.empty());
  EXPECT_EQ(must(compile_in_memory("a.comp", files, {.defines = {{"WIDE", ""}}}).shader).hints,
            (std::vector<ParameterHint>{{"look.gain", {1, 2}}, matrix}));
}

TEST(Descriptions, LinkRowsToNonSemanticLines) {
  const Listing listing = disassembly_of({.words = assemble(R"(OpCapability Shader
    %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    OpMemoryModel Logical GLSL450
    %file = OpString "a.hlsl"
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %nine = OpConstant %uint 9
    %source = OpExtInst %void %debug DebugSource %file
    %main = OpFunction %void None %signature
    %start = OpLabel
    %line = OpExtInst %void %debug DebugLine %source %nine %nine %nine %nine
    OpNop
    %none = OpExtInst %void %debug DebugNoLine
    OpReturn
    OpFunctionEnd)",
                                                            {1, 6})});
  const auto rows = std::span(listing.rows).last(3);
  EXPECT_EQ(rows[0].text, "OpNop");
  EXPECT_EQ(listing.files.at(rows[0].file), "a.hlsl");
  EXPECT_EQ(rows[0].line, 9);
  EXPECT_EQ(rows[1].line, 0);
}

TEST(Hints, ComeFromCommentsOnOrAboveADeclaration) {
  const Shader shader = with_block(
      "float gain;  // How loud, as me@home likes it. @range(-1, 2.5f) @default(.5)\r\n"
      "// @color @default(1, 0, 1e-1)\nvec3 a, b;\nbool on; // @toggle @default(true)\n"
      "float plain; // @param\nfloat wrong[2]; // @range(3, 1)");
  using Widget = ParameterHint::Widget;
  EXPECT_EQ(shader.hints,
            (std::vector<ParameterHint>{
                {"Look.gain", {0.5}, {{-1, 2.5}}, Widget::numbers, "How loud, as me@home likes it."},
                {"Look.a", {1, 0, 0.1}, {}, Widget::colour},
                {"Look.b", {1, 0, 0.1}, {}, Widget::colour},
                {"Look.on", {1}, {}, Widget::toggle},
                {"Look.wrong"}}));
  ASSERT_EQ(shader.warnings.size(), 1);
  EXPECT_EQ(shader.warnings[0].code, "parameter-hint");
  EXPECT_EQ(shader.warnings[0].line, 9);
}

}  // namespace
}  // namespace kiln::test
