#include <algorithm>
#include <thread>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/sources.hpp"
#include "shadergen/spirv/module.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using namespace std::string_literals;
using Paths = std::vector<std::filesystem::path>;

const std::string version = "#version 450\n";
const std::string empty_main = "void main() {}\n";

/// A shader whose workgroup is as wide as the expression says, which shows what the preprocessor made of it.
std::string sized_by(const std::string& directives, const std::string& width = "WIDTH") {
  return version + directives + "\nlayout(local_size_x = " + width + ") in;\n" + empty_main;
}

std::uint32_t width_of(const Compilation& compilation) {
  return must(compilation.shader).reflection.workgroup_size[0];
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(Glsl, TakesEveryStageFromItsExtension) {
  const std::string rays = "#extension GL_EXT_ray_tracing : require\n";
  const std::string mesh = "#extension GL_EXT_mesh_shader : require\n";
  const std::tuple<const char*, Stage, std::string> cases[] = {
      {"a.vert", Stage::vertex, ""},
      {"a.tesc", Stage::tessellation_control, "layout(vertices = 3) out;\n"},
      {"a.tese", Stage::tessellation_evaluation, "layout(triangles) in;\n"},
      {"a.geom", Stage::geometry, "layout(points) in; layout(points, max_vertices = 1) out;\n"},
      {"A.FRAG", Stage::fragment, ""},
      {"a.vert.Comp.GLSL", Stage::compute, ""},
      {"a.task", Stage::task, mesh},
      {"a.mesh", Stage::mesh, mesh + "layout(points, max_vertices = 1, max_primitives = 1) out;\n"},
      {"a.rgen", Stage::ray_generation, rays},
      {"a.rint", Stage::intersection, rays},
      {"a.rahit", Stage::any_hit, rays},
      {"a.rchit", Stage::closest_hit, rays},
      {"a.rmiss", Stage::miss, rays},
      {"a.rcall", Stage::callable, rays},
      {"a.glsl", Stage::vertex, "# pragma shader_stage( vertex )\n"},
      {"a.frag", Stage::compute, "// #pragma shader_stage(vertex)\n#pragma shader_stage(compute)\n"},
      {"a.glsl", Stage::compute,
       "#if 0\n#pragma shader_stage(vertex)\n#else\n#pragma shader_stage(compute)\n#endif\n"},
  };
  for (const auto& [name, stage, head] : cases) {
    EXPECT_EQ(must(compile_text(name, fmt::format("#version 460\n{}{}", head, empty_main))).reflection.stage,
              stage)
        << name;
  }
  EXPECT_EQ(must(compile_text("a.frag", version + empty_main, {.stage = Stage::vertex})).reflection.stage,
            Stage::vertex);
}

TEST(Glsl, CompilesForTheTargetsVersion) {
  const std::tuple<const char*, const char*, Version> cases[] = {{"vulkan1.0", "", {1, 0}},
                                                                 {"vulkan1.1", "", {1, 3}},
                                                                 {"vulkan1.2", "", {1, 5}},
                                                                 {"vulkan1.3", "", {1, 6}},
                                                                 {"vulkan1.3", "spv1.1", {1, 1}}};
  for (const auto& [environment, spirv, expected] : cases) {
    const Shader shader = must(
        compile_text("a.comp", version + empty_main, {.target = must(parse_target(environment, spirv))}));
    EXPECT_EQ(shader.words[1], 0x10000U | expected.minor << 8U) << environment;
  }
}

TEST(Glsl, FindsTheRightInclude) {
  const MemoryFiles files{{"src/a.h", "#define WIDTH 1"},
                          {"one/a.h", "#define WIDTH 2"},
                          {"two/a.h", "#define WIDTH 3"},
                          {"two/b.h", "#include \"a.h\""},
                          {"src/sub/c.h", "#include \"../a.h\""},
                          {"src/d \xC3\xA9'.h", "// \"\xE2\x80\x9C\xFF\n#define WIDTH 4"}};
  const std::pair<const char*, std::uint32_t> cases[] = {{"\"a.h\"", 1},      {"<a.h>", 2},
                                                         {"\"b.h\"", 3},      {"\"./sub/c.h\"", 1},
                                                         {"\"sub\\c.h\"", 1}, {"\"d \xC3\xA9'.h\"", 4}};
  for (const auto& [name, width] : cases) {
    MemoryFiles all = files;
    all["src/m.comp"] = sized_by("#include "s + name);
    EXPECT_EQ(width_of(compile_in_memory("src/m.comp", all, {.include_dirs = {"one", "two"}})), width)
        << name;
  }
}

TEST(Glsl, ReadsIncludesAsPeopleSaveThem) {
  const std::string texts[] = {
      "\xEF\xBB\xBF#define WIDTH 7\n",
      "#define WIDTH \\\r\n 3 + \\\r\n 4\r\n",
      "// old\r#define WIDTH 7\r",
      "#define WIDTH 7\n// no newline",
      "#define WIDTH 7 \\",
      "#pragma once\nconst int WIDTH = 7;\n#include \"a.h\"",
      "\xEF\xBB\xBF  # pragma /* why */ once // because\r\nconst int WIDTH = 7;",
      "#if 1\n#pragma once\n#endif\nconst int WIDTH = 7;",
      "#ifndef A\n#define A\n#include \"b.h\"\nconst int WIDTH = 7;\n#endif",
      "#if 0\n#pragma once\n#endif\n/*\n#pragma once\n*/\n#ifdef SEEN\n#define WIDTH 7\n#endif\n#define SEEN",
  };
  for (const std::string& text : texts) {
    const Compilation compilation = compile_in_memory(
        "m.comp", {{"m.comp", sized_by("#include \"a.h\"\n#include \"empty.h\"\n#include \"./a.h\"")},
                   {"a.h", text},
                   {"b.h", "#include \"a.h\""},
                   {"empty.h", ""}});
    EXPECT_EQ(width_of(compilation), 7) << text;
    EXPECT_EQ(to_string(compilation.shader->warnings), "") << text;
  }
}

TEST(Glsl, FollowsLinksAndOddPaths) {
  const TempDir dir;
  dir.write("real \"q\"/deep/once.h", "#pragma once\n#include \"../width.h\"\nvoid once() {}\n");
  dir.write("real \"q\"/width.h", "#define WIDTH 5\n");
  dir.write("width.h", "#define WIDTH 6\n");
  std::filesystem::create_directory_symlink(dir / "real \"q\"/deep", dir / "link");
  std::filesystem::create_symlink(dir / "link/once.h", dir / "alias.h");
  const auto main = dir.write("m.comp", sized_by("#include \"link/once.h\"\n#include \"alias.h\""));
  EXPECT_EQ(width_of(compile(main)), 5);

  const auto broken = dir.write("real \"q\"/width.h", "\nnonsense;\n");
  const Diagnostic error = error_of(compile(main).shader);
  EXPECT_TRUE(std::filesystem::equivalent(error.file, broken));
  EXPECT_EQ(error.line, 2);
}

TEST(Glsl, ListsWhatWasReadAndWhatWasMissing) {
  MemoryFiles files{
      {"m.comp", sized_by("#include \"a.h\"\n#if 0\n#include \"no.h\"\n#endif\n#include \"x/../a.h\"")},
      {"two/a.h", "#pragma once\n#include <b.h>\n"}};
  const CompileOptions options{.include_dirs = {"one", "two"}};
  const Compilation failed = compile_in_memory("m.comp", files, options);
  EXPECT_EQ(error_of(failed.shader).code, "include-missing");
  EXPECT_EQ(failed.dependencies, (Paths{"m.comp", "two/a.h"}));
  EXPECT_EQ(failed.missing, (Paths{"a.h", "one/a.h", "one/b.h", "two/b.h"}));

  files["one/b.h"] = "#define WIDTH 2";
  const Compilation mended = compile_in_memory("m.comp", files, options);
  EXPECT_EQ(width_of(mended), 2);
  EXPECT_EQ(mended.dependencies, (Paths{"m.comp", "two/a.h", "one/b.h"}));
  EXPECT_EQ(mended.missing, (Paths{"a.h", "one/a.h"}));
  EXPECT_EQ(mended.steps.front().step, "read");

  const Compilation absent = compile_in_memory("gone.frag", {});
  EXPECT_EQ(to_string(absent.shader.error()), "gone.frag: error: no such file\n");
  EXPECT_EQ(absent.dependencies, Paths{});
  EXPECT_EQ(absent.missing, Paths{"gone.frag"});
}

TEST(Glsl, DefinesStayOnTheirLine) {
  const MemoryFiles files{{"m.comp", sized_by("", "F(WIDTH) EMPTY")}};
  const auto with = [&](Define define) {
    return compile_in_memory(
        "m.comp", files, {.defines = {{"WIDTH", "1"}, {"F(x)", "x * 2"}, {"EMPTY", ""}, std::move(define)}});
  };
  EXPECT_EQ(width_of(with({"WIDTH", "4 /* a */ // b"})), 8);
  for (const Define& bad : {Define{"A", "1\n#define B"},
                            {"A", "1\r"},
                            {"A", "1\\"},
                            {"A", "/* open"},
                            {"A", "a\0b"s},
                            {"A B", "1"},
                            {"", "1"},
                            {"1A", ""},
                            {"A(", ""},
                            {"A(x,x)", ""}}) {
    EXPECT_EQ(error_of(with(bad).shader).code, "bad-define") << bad.name << '=' << bad.value;
  }
}

TEST(Glsl, ReportsOneErrorAtTheUsersLine) {
  const std::string includes_a = version + "#include \"a.h\"\n" + empty_main;
  const struct {
    std::string name, main, header, place, code;
  } cases[] = {
      {"m.frag", version + "void main() {\n  float x = vec2(y);\n}", "", "m.frag:3", "glsl-error"},
      {"m.frag", includes_a, "#pragma once \\\r\n\r\n/*\r\n*/\r\nfloat x = y;", "a.h:5", "glsl-error"},
      {"m.frag", includes_a, "\r\rfloat x = y;", "a.h:3", "glsl-error"},
      {"m.frag", version + "#include \"a.h\"\n\nvoid main() { y; }", "\n\n\n\n\n", "m.frag:4", "glsl-error"},
      {"m.frag", version + "#line 40 \"other.x\"\nvoid main() { y; }", "", "other.x:40", "glsl-error"},
      {"m.frag", version + "void main() {\n  float x =\n\n", "", "m.frag:3", "glsl-error"},
      {"m.frag", includes_a, "\n/* open", "a.h:2", "glsl-error"},
      {"m.frag", "\n#version 200\n" + empty_main, "", "m.frag:2", "glsl-error"},
      {"m.frag", version + "\n#include \"no.h\"\nvoid main() { f(); }", "", "m.frag:3", "include-missing"},
      {"m.frag", includes_a, "void f() {}\n#include \"b.h\"\n#include \"b.h\"", "b.h:2", "include-cycle"},
      {"m.frag", version + empty_main + "#include \"m.frag\"", "", "m.frag:3", "include-cycle"},
      {"m.frag", includes_a, "\xFF\xFE/\0/\0"s, "m.frag:2", "source-encoding"},
      {"m.frag", "#\0v\0e\0r\0s\0"s, "", "m.frag:0", "source-encoding"},
      {"m.frag", version + "void main() {\xC2\xA0}", "", "m.frag:2", "source-encoding"},
      {"m.frag", version + "#define\xC2\xA0X\n" + empty_main, "", "m.frag:2", "source-encoding"},
      {"m.frag", version + "#if 0\né\n#endif\nvoid main() {\xC2\xA0}", "", "m.frag:5", "source-encoding"},
      {"m.comp", version + "shared int a;\nvoid main() { atomicAdd((a * 2), 0); }", "", "m.comp:3",
       "glsl-error"},
      {"m.frag", includes_a,
       "#extension GL_EXT_null_initializer : enable\nconst vec2 a = vec2(1), b = {}, c = b.yx;", "a.h:2",
       "glsl-error"},
      {"m.frag", "\x89PNG\r\n\x1A\n\0\0\0\rIHDR"s, "", "m.frag:0", "not-a-shader"},
      {"notes.txt", "Buy milk.", "", "notes.txt:0", "not-a-shader"},
      {"m.frag", "float4 main() : SV_Target { return 1; }", "", "m.frag:0", "source-language"},
      {"m.frag", "", "", "m.frag:1", "source-empty"},
      {"m.frag", "\xEF\xBB\xBF// soon\n", "", "m.frag:1", "source-empty"},
      {"m.frag", empty_main, "", "m.frag:1", "glsl-no-version"},
      {"m.frag", "#include \"a.h\"\n" + empty_main, "", "m.frag:1", "glsl-no-version"},
      {"m.frag", version + "void f() {}", "", "m.frag:0", "glsl-no-main"},
      {"m.glsl", version + empty_main, "", "m.glsl:0", "unknown-stage"},
      {"m.frag", version + "#pragma shader_stage(pixel)\n" + empty_main, "", "m.frag:2", "unknown-stage"},
      {"m.frag", version + "void main() {\n  float x;\n  x = x" + repeated("+x", 100'000) + ";\n}", "",
       "m.frag:4", "source-limit"},
      {"m.frag", version + "void main() {\n" + repeated("{", 100'000), "", "m.frag:3", "source-limit"},
  };
  for (const auto& [name, main, header, place, code] : cases) {
    const Result<Shader> shader =
        compile_in_memory(name, {{name, main}, {"a.h", header}, {"b.h", "\n#include \"a.h\""}}).shader;
    const Diagnostic error = error_of(shader);
    EXPECT_EQ(fmt::format("{}:{} {}", error.file, error.line, error.code), fmt::format("{} {}", place, code))
        << to_string(error);
    EXPECT_EQ(shader.error().size(), 1) << to_string(shader.error());
  }
}

TEST(Glsl, PointsAtSlipsThatCannotBeSeen) {
  const std::pair<std::string, std::string> cases[]{
      {"#define A \\ \n  1.0\nvoid main() {}", "line 2 has a blank or a comment after its backslash"},
      {"#define A 1.0 *\xC2\xA0 2.0\nvoid main() { A; }", "line 2 has a character that is not ASCII"},
      {"#include “a.h”\nvoid main() {}", "a character that is not ASCII stands outside a comment"},
      {"#extension GL_EXT_debug_printf : enable\nvoid main() { debugPrintfEXT(\"é\", a); }", "undeclared"}};
  for (const auto& [text, cause] : cases) {
    const Result<Shader> shader = compile_text("m.frag", version + text);
    ASSERT_FALSE(shader) << text;
    EXPECT_NE(shader.error()[0].message.find(cause), std::string::npos) << to_string(shader.error());
  }
}

TEST(Glsl, ReportsEachFaultyLineAndKeepsWarnings) {
  const std::string head = version + "#extension GL_KILN_imaginary : enable\n";
  const Diagnostics errors = compile_text("m.frag", head + "void main() {\n  a;\n  b;\n}").error();
  ASSERT_EQ(errors.size(), 3);
  EXPECT_EQ(to_string(errors[2]), "m.frag:5: error: undeclared identifier 'b'");
  EXPECT_EQ(must(compile_text("m.frag", head + empty_main)).warnings, Diagnostics{errors[0]});
}

TEST(Glsl, LimitsIncludesThatAreNotCycles) {
  for (const auto& [depth, fan_out] :
       {std::pair<std::size_t, std::size_t>{glsl::max_include_depth + 1, 1}, {40, 2}}) {
    MemoryFiles files{{"m.frag", version + "#include \"1\"\nvoid main() {}"}, {std::to_string(depth), ""}};
    for (std::size_t at = 1; at < depth; ++at)
      files[std::to_string(at)] = repeated(fmt::format("#include \"{}\"\n", at + 1), fan_out);
    EXPECT_EQ(error_of(compile_in_memory("m.frag", files).shader).code, "include-limit");
  }
}

/// BOMB would expand to 2^40 tokens.
std::string doubling_macros() {
  std::string text = "#define B0 ;\n";
  for (int at = 1; at <= 40; ++at) text += fmt::format("#define B{} B{} B{}\n", at, at - 1, at - 1);
  return text + "#define BOMB B40\n";
}

TEST(Glsl, MeasuresMacrosOnlyInTheBranchesThatGlslangTakes) {
  const std::pair<std::string, bool> conditions[] = {{"defined BOMB && !defined(OTHER)", true},
                                                     {"OTHER", false},
                                                     {"TWICE(3) == 6", true},
                                                     {"1 + 2 * 3 != 7", false},
                                                     {"(0x10 >> 1 | 1) == 011", true},
                                                     {"-7 / 2 < -3 || ~0 % 2 >= 0", false},
                                                     {"(6 & 3 ^ 1) <= 1 << 1", false},
                                                     {"defined(GL_ES)", false},
                                                     {"GL_EXT_debug_printf", true},
                                                     {"__VERSION__ > 440 && VULKAN >= 100", true},
                                                     {"defined __VERSION__", false},
                                                     {"__LINE__ == 7", true},
                                                     {"defined GONE", false}};
  for (const auto& [condition, holds] : conditions) {
    const auto compiled = [&](const char* if_true, const char* if_false) {
      return compile_in_memory(
                 "m.frag",
                 {{"m.frag",
                   fmt::format(
                       "{}#include \"a.h\"\n#if 0\n#if 1\nBOMB\n#endif\n#elif {}\n{}\n#else\n{}\n#endif\n{}",
                       version, condition, if_true, if_false, empty_main)},
                  {"a.h", doubling_macros() + "#define TWICE(x) (x + x)\n#define GONE\n#undef GONE\n"}})
          .shader;
    };
    EXPECT_TRUE(holds ? compiled("", "BOMB") : compiled("BOMB", "")) << condition;
    const std::string deep = repeated("(", 300);
    const Diagnostic error = error_of(holds ? compiled(deep.c_str(), "") : compiled("", deep.c_str()));
    EXPECT_EQ(fmt::format("{} {}", error.code, error.line), holds ? "source-limit 8" : "source-limit 10")
        << condition;
  }
}

TEST(Glsl, ReadsNoIncludeOfABranchThatGlslangSkips) {
  const std::string branches = "\n#else\n#include \"dead.h\"\n#endif\n";
  const std::pair<std::string, std::string> cases[]{
      {"m.frag", version + "#undef VULKAN\n#ifndef VULKAN" + branches + empty_main},
      {"m.glsl", "#define X 0\n#define HAS_X defined(X)\n#if HAS_X" + branches +
                     "void mainImage(out vec4 colour, vec2 place) {}"}};
  for (const auto& [name, text] : cases) {
    const Compilation compilation = compile_in_memory(name, {{name, text}, {"dead.h", ""}});
    must(compilation.shader);
    EXPECT_EQ(compilation.dependencies, Paths{name});
  }
}

TEST(Glsl, TakesLongCodeThatIsWithinTheLimits) {
  std::string weights = "const float w = 0";
  std::string labels;
  for (int at = 0; at < 2000; ++at) {
    weights += fmt::format(", w{} = -1.5e-3", at);
    labels += fmt::format("case -{0}1: case -{0}2: case -{0}3: ", at + 1);
  }
  const std::string bodies[]{weights + ";",
                             "switch (int(x)) {" + labels + "x = 1; }",
                             "x = x" + repeated(" + -1.5e-3 * x", 2000) + ";",
                             "x = float(x == 0" + repeated(" || x >= 1", 2000) + ");",
                             repeated(R"(LOG("not in [0, 1) \" :("); debugPrintfEXT("see http://a");)"
                                      "\n",
                                      300),
                             "do data[1000000]++; while (x > 1);",
                             "{ float a[100000]; } float a = x; float b[] = {a, a, a};"};
  const std::string head = version + R"(
#extension GL_EXT_debug_printf : enable
#extension GL_EXT_null_initializer : enable
#pragma STDGL invariant(all)
float zero(const float unused) { float a = {}; const float b = 1; float c = {}; return a * b * c; }
#define LOG(text) debugPrintfEXT(text)
layout(binding = 0) buffer Data { float x; uint data[]; };
)";
  for (const std::string& body : bodies) {
    const Result<Shader> shader = compile_text("m.frag", fmt::format("{}void main() {{ {} }}", head, body));
    EXPECT_TRUE(shader) << body.substr(0, 60) << to_string(shader.error());
  }
}

TEST(Glsl, ReachesMembersThroughAConstantAddress) {
  const std::string head = version + R"(
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, std430) buffer Counter { uint count; };
layout(binding = 0) buffer Data { uint x; };
const uvec2 address = uvec2(16u, 1u);
)";
  CompileOptions options;
  options.target = Target{.vulkan = {1, 2}};
  for (const char* body : {"x = Counter(uvec2(16u, 1u)).count;", "(Counter(address.yx)).count = x;",
                           "atomicAdd(Counter(address).count, x);"}) {
    const Result<Shader> shader =
        compile_text("m.comp", fmt::format("{}void main() {{ {} }}", head, body), options);
    EXPECT_TRUE(shader) << body << to_string(shader.error());
  }
}

TEST(Glsl, TakesMacrosThatUnrollAndTablesThatAreLarge) {
  must(compile_text("m.comp", version + R"(
#define JOIN(a, b) a##b
#define TIMES1(f) f f f f f f f f
#define TIMES2(f) TIMES1(TIMES1(f))
#define TIMES3(f) TIMES1(TIMES2(f))
#define total total
struct Cell { vec4 values[1 << 20]; };
layout(binding = 0) buffer Cells { float total; float more[1 << 20]; Cell cell; };
const float table[] = {)" + repeated("1, 2, ", 2000) +
                                  R"(};
void main() { JOIN(TIMES, 3)(total += 1;) total = table[int(total)]; })"));
}

const std::string busy_shader = version + R"(
#define HALF(x) ((x) * 0.5) /* a comment */
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
struct Ray { vec3 from[2]; };
void main() { Ray ray; for (int i = 0; i < 2; ++i) ray.from[i] = HALF(uv.xyx) * 1.25; colour = ray.from[1].xyzz; })";

TEST(Glsl, EveryHalfWrittenFileGetsAnError) {
  const std::string toy =
      "struct S { float a[2]; };\nvoid mainImage(out vec4 c, vec2 p) { S s, t[2]; for (float i; i < 1.; i++) "
      "c += i; }";
  for (const auto& [name, text] : {std::pair("m.frag", busy_shader), {"m.glsl", toy}}) {
    for (std::size_t size = 0; size < text.size(); ++size) {
      EXPECT_EQ(error_of(compile_text(name, text.substr(0, size))).file, name) << size;
    }
  }
}

TEST(Glsl, ANumberEditChangesOneWord) {
  std::string edited = busy_shader;
  edited.replace(edited.find("1.25"), 4, "\n3.0625");
  const std::vector<std::uint32_t> before = must(compile_text("m.frag", busy_shader)).words;
  std::vector<std::uint32_t> after = must(compile_text("m.frag", edited)).words;
  EXPECT_NE(before, after);
  std::ranges::replace(after, std::bit_cast<std::uint32_t>(3.0625F), std::bit_cast<std::uint32_t>(1.25F));
  EXPECT_EQ(before, after);
}

TEST(Glsl, OptimizesOnlyWhenAskedAndReflectsTheSame) {
  const Shader plain = must(compile_text("m.frag", busy_shader));
  const Shader optimized = must(compile_text("m.frag", busy_shader, {.optimize = true}));
  EXPECT_TRUE(contains(spirv::to_bytes(plain.words), "ray"));
  EXPECT_LT(optimized.words.size(), plain.words.size());
  EXPECT_EQ(optimized.reflection, plain.reflection);
}

TEST(Glsl, ScalarLayoutNeedsNoFlagInSource) {
  const TempDir dir;
  const Shader shader =
      must(compile(dir.write("m.comp", version + R"(#extension GL_EXT_scalar_block_layout : require
      layout(binding = 0, scalar) buffer B { vec3 points[]; };
      void main() { points[1] = points[0]; })"))
               .shader);
  EXPECT_TRUE(is_valid(shader.words, {.scalar_block_layout = true}));
  EXPECT_EQ(std::ranges::count(shader.reflection.required_features, "scalarBlockLayout"), 1);

  const auto binary = dir.write("m.spv", spirv::to_bytes(shader.words));
  EXPECT_FALSE(compile(binary).shader);
  EXPECT_EQ(must(compile(binary, {.target = {.scalar_block_layout = true}}).shader).words, shader.words);
}

TEST(Compile, RepairsSpirvUnderAnyName) {
  const std::vector<std::uint32_t> words = assemble(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main"
      %void = OpTypeVoid
      %type = OpTypeFunction %void
      %main = OpFunction %void None %type
      %body = OpLabel
      OpReturn
      OpFunctionEnd)",
                                                    {1, 2});
  for (const char* name : {"m.SPV", "m.frag"}) {
    const Shader shader = must(compile_text(name, std::string(spirv::to_bytes(words))));
    EXPECT_EQ(shader.reflection.execution_modes, std::vector{"OriginUpperLeft"s});
    EXPECT_EQ(shader.reflection.spirv, (Version{1, 2}));
    EXPECT_EQ(shader.warnings.at(0).file, name);
  }
  EXPECT_EQ(error_of(compile_text("m.spv", busy_shader)).file, "m.spv");
}

TEST(Compile, GivesTheSameWordsOnManyThreads) {
  const std::pair<std::string, std::string> sources[] = {
      {"m.frag", busy_shader}, {"m.glsl", "void mainImage(out vec4 c, vec2 p) { c.xy = p; }"}};
  std::vector<Result<Shader>> shaders(40);
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (std::size_t first = 0; first < 4; ++first) {
      threads.emplace_back([&, first] {
        for (std::size_t at = first * 10; at < first * 10 + 10; ++at)
          shaders[at] = compile_text(sources[at % 2].first, sources[at % 2].second);
      });
    }
  }
  for (std::size_t at = 2; at < shaders.size(); ++at)
    EXPECT_EQ(must(shaders[at]).words, must(shaders[at % 2]).words);
}

}  // namespace
}  // namespace kiln::test
