// Chosen variants and constants, through saves and edits.
#include "engine/scene/resources.hpp"
#include "shadergen/base/files.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {
namespace {

class Tuning : public testing::Test, public Viewer {
 protected:
  Tuning() {
    dir.write("a.frag", fragment("layout(constant_id = 4) const int less = 0;\n"
                                 "layout(push_constant) uniform P { vec2 shift; };\n"
                                 "#ifndef FOG\n#define FOG 0\n#endif",
                                 "vec4(LEVEL, FOG, -less, 255) / 255.0 + shift.x"));
    write_pass("");
  }
  void write_pass(const std::string& more) const {
    write_scene(
        "[shaders.a]\nfile = 'a.frag'\nvariants = { LEVEL = [1, 2, 3], FOG = { values = [9], optional = true "
        "} }\n"
        "[[passes]]\nfragment = 'a'\n" +
        more);
  }
  Pipeline pipeline() { return scene().passes()[0].pipeline->handle(); }
  void choose(Choices choices) { runtime->choose(pipeline(), std::move(choices)); }
};

TEST_F(Tuning, ChoicesAreSavedAndComeBackInTheFirstFrame) {
  write_pass("defines.FOG = 9");
  open();
  EXPECT_EQ(next_pixel(), (Rgba{1, 9, 0, 255}));
  choose({.variants = {{"LEVEL", "3"}, {"FOG", std::nullopt}}, .constants = {{"less", -7}}});
  EXPECT_TRUE(scene().has_unsaved_parameters());
  must(scene().save_parameters());
  EXPECT_FALSE(scene().has_unsaved_parameters());

  open();
  EXPECT_EQ(next_pixel(), (Rgba{3, 0, 7, 255}));
  dir.write("kiln.values.toml", "version = 1\nvariants.a.LEVEL = 2");
  EXPECT_TRUE(shows({2, 9, 0, 255}));
  choose({});
  must(scene().save_parameters());
  EXPECT_FALSE(contains(must(read_file(dir / "kiln.values.toml")), "LEVEL"));
  EXPECT_TRUE(log.empty()) << to_string(log);
}

TEST_F(Tuning, ChoicesMoveToANewPipelineUnlessTheEditMakesThem) {
  open();
  choose({.variants = {{"LEVEL", "3"}}, .constants = {{"less", -7}}});
  EXPECT_TRUE(shows({3, 0, 7, 255}));
  const Pipeline before = pipeline();
  write_pass("defines.FOG = 9");
  EXPECT_TRUE(until([&] { return pipeline() != before; }));
  EXPECT_EQ(pixel(), (Rgba{3, 9, 7, 255}));
  write_pass("defines.LEVEL = 2");
  EXPECT_TRUE(shows({2, 0, 7, 255}));
}

TEST_F(Tuning, WhatDoesNotFitIsReportedAtItsLine) {
  write_pass("parameters.shift = [0, 0, 0]");
  dir.write("kiln.values.toml",
            "version = 1\npasses.a.\"P.shift\" = 0\nvariants.a.LEVEL = 4\npasses.a.gone = 1");
  open();
  EXPECT_EQ(next_pixel(), (Rgba{1, 0, 0, 255}));
  EXPECT_EQ(log.size(), 4);
  for (const char* error : {"kiln.toml:7: error: the vec2 'shift' takes 2 numbers, and is given 3",
                            "kiln.values.toml:2: error: the vec2 'P.shift' takes 2 numbers, and is given 1",
                            "kiln.values.toml:4: error: no uniform or push-constant member is named 'gone'",
                            "kiln.values.toml:3: error: the pass 'a' has no variant in which LEVEL is \"4\""})
    EXPECT_TRUE(contains(to_string(log), error)) << to_string(log);
}

TEST_F(Tuning, ValuesOfARenamedPassAreReportedAndKept) {
  write_pass("name = 'b'");
  dir.write("kiln.values.toml", "version = 1\n\n[constants.a]\nless = -7");
  open();
  EXPECT_EQ(next_pixel(), (Rgba{1, 0, 0, 255}));
  ASSERT_EQ(log.size(), 1);
  EXPECT_TRUE(contains(to_string(log), "kiln.values.toml:3: error: there is no pass 'a'")) << to_string(log);
  must(scene().save_parameters());

  write_pass("");
  open();
  EXPECT_EQ(next_pixel(), (Rgba{1, 0, 7, 255}));
}

TEST_F(Tuning, ATweakWhoseMemberIsGoneIsNotSaved) {
  dir.write("b.frag", checking("layout(push_constant) uniform C { float x; };", "x == 1"));
  open("b.frag");
  draw();
  tweaks().set("x", std::vector{1.0});
  tweaks().set("gone", std::vector{1.0});
  must(scene().save_parameters());
  open("b.frag");
  EXPECT_EQ(next_pixel(), green);
  EXPECT_EQ(errors(), "");
}

TEST_F(Tuning, BlocksWithMembersOfOneNameKeepTheirOwnDefaults) {
  dir.write("b.frag", fragment("layout(binding = 0) uniform A {\nfloat x; // @default(1)\n} a;\n"
                               "layout(binding = 1) uniform B {\nfloat x; // @default(2)\n};\n"
                               "layout(push_constant) uniform C { float x; } c;",
                               "vec4(a.x, x, c.x, 255) / 255.0"));
  open("b.frag");
  EXPECT_EQ(next_pixel(), (Rgba{1, 2, 0, 255}));
}

}  // namespace
}  // namespace kiln::test
