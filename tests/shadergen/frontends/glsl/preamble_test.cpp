#include <gmock/gmock.h>

#include "tests/support/memory_files.hpp"

namespace kiln::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

const std::string declares_tint = "layout(location = 0) out vec4 colour;\nconst vec4 tint = vec4(1);\n";
const std::string uses_tint = "void main() {\n  colour = tint;\n}\n";

std::string place_of_error(const Result<Shader>& shader) {
  if (shader) return "no error";
  return shader.error().front().file + ':' + std::to_string(shader.error().front().line);
}

TEST(Preamble, StandsAfterTheVersionOfTheSource) {
  const std::string source = "// A comment.\n#version 460\n" + uses_tint;
  const std::string wants_460 = "#version 450\n#if __VERSION__ != 460\n#error\n#endif\n" + declares_tint;
  EXPECT_EQ(place_of_error(compile_text("a.frag", source, {.preamble = wants_460})), "no error");
}

TEST(Preamble, BringsTheVersionThatTheSourceLacks) {
  EXPECT_EQ(place_of_error(compile_text("a.frag", uses_tint, {.preamble = "#version 450\n" + declares_tint})),
            "no error");
}

TEST(Preamble, LeavesErrorsAtTheUsersLines) {
  for (const std::string first_line : {"", "#version 450", "#version 150", "#version 310 es"}) {
    const std::string source = first_line + "\nvoid main() {\n  unknown;\n}\n";
    EXPECT_EQ(place_of_error(compile_text("a.vert", source, {.preamble = "#version 450\n\n\n\nint a;"})),
              "a.vert:3")
        << first_line;
  }
}

TEST(Preamble, IsNamedByItsOwnErrors) {
  const std::string faulty = "#version 450\nint a = unknown;\n";
  const MemoryFiles files{{"a.vert", "void main() {}"}, {"engine.glsl", faulty}};
  EXPECT_EQ(place_of_error(compile_in_memory("a.vert", files, {.preamble = faulty}).shader), "<preamble>:2");
  EXPECT_EQ(place_of_error(compile_in_memory("a.vert", files, {.preamble_file = "engine.glsl"}).shader),
            "engine.glsl:2");
}

TEST(Preamble, FileAndItsIncludesAreDependencies) {
  const Compilation made = compile_in_memory("a.frag",
                                             {{"a.frag", uses_tint},
                                              {"lib/engine.glsl", "#version 450\n#include \"tint.glsl\""},
                                              {"lib/tint.glsl", declares_tint}},
                                             {.preamble_file = "lib/engine.glsl"});
  EXPECT_TRUE(made.shader);
  EXPECT_THAT(made.dependencies, testing::ElementsAre("a.frag", "lib/engine.glsl", "lib/tint.glsl"));
}

TEST(Preamble, FileThatIsAbsentIsAnError) {
  const Compilation made =
      compile_in_memory("a.frag", {{"a.frag", uses_tint}}, {.preamble_file = "gone.glsl"});
  EXPECT_EQ(place_of_error(made.shader), "gone.glsl:0");
  EXPECT_THAT(made.missing, Contains("gone.glsl"));
}

TEST(Preamble, LeavesDebugLinesAtTheUsersLines) {
  const Shader shader =
      compile_text("a.frag", uses_tint, {.debug_lines = true, .preamble = "#version 450\n" + declares_tint})
          .value();
  const std::string text = disassemble(shader.words).value();
  const std::size_t end = text.find(" = OpString \"a.frag\"");
  ASSERT_NE(end, std::string::npos);
  const std::size_t start = text.rfind('%', end);
  const std::string file = text.substr(start, end - start);
  EXPECT_THAT(text, testing::ContainsRegex("OpLine " + file + " 2 \\w+\n *OpStore %colour"));
}

TEST(Preamble, TagsAreReadInBothAndKeepTheirLines) {
  const Shader shader =
      compile_text(
          "a.vert", "layout(binding = 1) uniform B {\n  vec2 b; // @default(1)\n};\nvoid main() {}",
          {.preamble = "#version 450\n\nlayout(binding = 0) uniform A {\n  float a; // @default(3)\n};"})
          .value();
  EXPECT_THAT(shader.hints, Contains(ParameterHint{.name = "A.a", .default_value = {3}}));
  ASSERT_EQ(shader.warnings.size(), 1U);
  EXPECT_EQ(shader.warnings[0].file, "a.vert");
  EXPECT_EQ(shader.warnings[0].line, 2U);
}

TEST(Preamble, ServesAShadertoyShader) {
  const CompileOptions options{.preamble = "#version 450\nfloat level() { return 0.5; }\n"};
  const std::string start = "void mainImage(out vec4 c, vec2 p) {\n";
  EXPECT_EQ(place_of_error(compile_text("a.glsl", start + "c = vec4(level()); }", options)), "no error");
  EXPECT_EQ(place_of_error(compile_text("a.glsl", start + "c = unknown; }", options)), "a.glsl:2");
}

TEST(KeepNames, LeavesNamesAndTakesLines) {
  CompileOptions options{.optimize = true, .debug_lines = true, .strip = true};
  const auto text = [&] {
    return disassemble(compile_text("a.frag", "#version 450\n" + declares_tint + uses_tint, options)->words)
        .value();
  };
  EXPECT_THAT(text(), Not(HasSubstr("OpName")));
  options.keep_names = true;
  EXPECT_THAT(text(), HasSubstr("OpName %colour \"colour\""));
  EXPECT_THAT(text(), Not(HasSubstr("OpLine")));
}

TEST(Discard, NeedsNoFeatureOfTheDevice) {
  const Result<Shader> compiled =
      compile_text("a.frag", "#version 450\nvoid main() { if (gl_FragCoord.x > 1.0) discard; }",
                   {.target = {.vulkan = {1, 3}, .device = DeviceSupport{}}});
  EXPECT_THAT(disassemble(compiled.value().words).value(), HasSubstr("OpTerminateInvocation"));
}

TEST(LocalSizeId, IsUsedOnlyWhereTheDeviceHasMaintenance4) {
  const std::string source =
      "#version 450\nlayout(local_size_x_id = 7, local_size_y = 2) in;\nvoid main() {}";
  const Shader portable = compile_text("a.comp", source).value();
  EXPECT_THAT(disassemble(portable.words).value(), Not(HasSubstr("LocalSizeId")));
  EXPECT_THAT(disassemble(portable.words).value(), HasSubstr("BuiltIn WorkgroupSize"));

  const Target device{.device = DeviceSupport{.enabled = {"maintenance4"}}};
  EXPECT_THAT(disassemble(compile_text("a.comp", source, {.target = device})->words).value(),
              HasSubstr("LocalSizeId"));
}

}  // namespace
}  // namespace kiln::test
