#include "shadergen/frontends/glsl/unreachable.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/dialects/detect.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

std::string with_empty_main(const std::string& code) { return "#version 450\n" + code + "\nvoid main() {}"; }

glsl::TokenStream stream_of(const std::string& name, const std::string& text,
                            const CompileOptions& options = {}) {
  Compilation record;
  return must(glsl::read_source(name, text, options, record));
}

bool has_token(const glsl::Tokens& tokens, std::string_view text) {
  return std::ranges::find(tokens, text, &glsl::Token::text) != tokens.end();
}

QuickCompilation quickly(const std::string& name, const std::string& text) {
  return compile_quickly(name, {.read_file = [&](const std::filesystem::path&) { return text; }});
}

TEST(UnreachableFunction, DoesNotGoToGlslang) {
  const QuickCompilation made = quickly("a.frag", R"(#version 450
float leaf() { return 1.0; }
float of_global() { return 2.0; }
float of_unused() { return 3.0; }
float[2] unused(float x) { return float[](leaf(), of_unused()); }
float later();
float global = of_global();
void main() { float unused = later(); }
float later() { return leaf(); })");
  const glsl::Tokens& tokens = made.tokens->tokens;
  for (const char* kept : {"1.0", "2.0"}) EXPECT_TRUE(has_token(tokens, kept)) << kept;
  for (const char* dropped : {"3.0", "x"}) EXPECT_FALSE(has_token(tokens, dropped)) << dropped;
}

TEST(UnreachableFunction, LeavesTheModuleAsItWouldBe) {
  const std::pair<const char*, const char*> cases[] = {
      {"a.frag", "float f(int a) { return 1.0; } float f(float a) { return 2.0; } float g = f(1.0);"},
      {"a.frag", "layout(binding = 0) uniform sampler2D s; vec4 f() { return texture(s, gl_FragCoord.xy); }"},
      {"a.frag", "void f() { gl_FragDepth = 0.5; }"},
      {"a.frag", "layout(binding = 0) uniform sampler2D s[]; vec4 f() { return texture(s[5], vec2(0)); }"},
      {"a.frag", "layout(location = 0) out vec4 c; void f() { precise c; }"},
      {"a.vert", "void f() { gl_ClipDistance[3] = 1.0; }"},
      {"a.comp", "void f() {\n#extension GL_EXT_control_flow_attributes : require\n}"}};
  for (const auto& [name, code] : cases) {
    for (const bool debug_lines : {false, true}) {
      const glsl::TokenStream stream = stream_of(
          name, with_empty_main(std::string("void other() {}\n") + code), {.debug_lines = debug_lines});
      const Draft pruned = must(glsl::compile_tokens(stream, Unreachable::checked_later));
      EXPECT_FALSE(has_token(pruned.tokens->tokens, "other")) << code;
      EXPECT_EQ(pruned.words, must(glsl::translate(stream)).words) << code;
    }
  }
}

TEST(UnreachableFunction, MayDefineTheTypeOfItsResult) {
  const QuickCompilation made =
      quickly("a.frag", with_empty_main("struct S { float a; } f() { return S(1.0); } S s;"));
  EXPECT_TRUE(made.compilation.shader);
}

TEST(UnreachableFunction, StillTellsAChannelsType) {
  const QuickCompilation made = quickly(
      "a.glsl", "vec4 sky(vec3 d) { return texture(iChannel1, d); }\nvoid mainImage(out vec4 c, vec2 p) {}");
  EXPECT_EQ(must(made.compilation.shader).warnings.at(0).code, "toy-channel-type");
}

TEST(UnreachableFunction, FailsACompileEveryTime) {
  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(to_string(error_of(compile_text("a.frag", with_empty_main("void f() { oops; }")))),
              "a.frag:2: error: 'oops' : undeclared identifier");
  }
}

TEST(UnreachableFunction, WarnsEveryTime) {
  for (int time = 0; time < 2; ++time)
    EXPECT_EQ(must(compile_text("a.frag", with_empty_main("void f() { int a__b; }"))).warnings.size(), 1);
}

TEST(UnreachableFunction, IsReportedAfterAQuickCompile) {
  const QuickCompilation made =
      quickly("a.glsl", "\nvoid f() { oops; }\nvoid mainImage(out vec4 c, vec2 p) {}");
  EXPECT_TRUE(made.compilation.shader);
  EXPECT_EQ(to_string(made.check_unreachable()), "a.glsl:2: error: 'oops' : undeclared identifier\n");
}

TEST(UnreachableFunction, IsReportedAlongWithAnErrorInMain) {
  const QuickCompilation made = quickly("a.frag", "#version 450\nvoid f() { a; }\nvoid main() { b; }");
  EXPECT_EQ(made.compilation.shader.error().size(), 2);
}

TEST(UnreachableFunction, IsCheckedOnceForAllFilesThatShareIt) {
  const std::string shared = "const int n = 2;\nfloat shared_code() { float a[n]; return a[1]; }\n";
  const glsl::TokenStream other =
      stream_of("b.frag", with_empty_main("const int m = 1;\n\n" + shared + "void own_code() {}"));
  must(compile_text("a.frag", with_empty_main(shared)));
  EXPECT_FALSE(has_token(glsl::unchecked_tokens(other), "shared_code"));
  EXPECT_TRUE(has_token(glsl::unchecked_tokens(other), "own_code"));
}

TEST(UnreachableFunction, IsCheckedAgainWhenWhatItDependsOnChanges) {
  // The function in the middle stays the same. Each pair has what makes it pass, and then what makes it fail.
  const struct {
    std::array<const char*, 2> before;
    const char* function;
    std::array<const char*, 2> after{"", ""};
  } cases[] = {
      {{"float x;", ""}, "void f() { x; }"},
      {{"float x;", ""}, "void f() { x; }", {"", "float x;"}},
      {{"float x;", "const float x = 1.0;"}, "void f() { x = 1.0; }"},
      {{"float w = 1.0, x[2];", "float w = 1.0, x[1];"}, "void f() { x[1]; }"},
      {{"const int a = 2; const int b = a;", "const int a = 1; const int b = a;"},
       "void f() { int c[b]; c[1]; }"},
      {{"struct S { int m; }; S g();", "struct S { int n; }; S g();"}, "void f() { g().m; }"},
      {{"layout(binding = 0) buffer B { int m; };", "layout(binding = 0) readonly buffer B { int m; };"},
       "void f() { m = 1; }"},
      {{"void g(int a) {}", "void g(out int a) {}"}, "void f() { g(1); }"},
      {{"", "void f() {}"}, "void f() {}"},
      {{"", ""}, "void f() {}", {"", "void f() {}"}},
      {{"", "int f;"}, "void f() {}"},
      {{"", ""}, "void f() {}", {"", "int f;"}},
      {{"", ""}, "void f() {}", {"", "int f();"}},
      {{"#extension GL_EXT_demote_to_helper_invocation : enable\n", ""}, "void f() { demote; }"},
      {{"", "#pragma shader_stage(vertex)\n"}, "void f() { discard; }"},
      {{"layout(location = 0) out vec4 c;", "layout(location = 0) out vec4 c;"},
       "void f() { c.x = 1.0; }",
       {"", "invariant c;"}}};
  for (const auto& [before, function, after] : cases) {
    EXPECT_TRUE(compile_text("a.frag", with_empty_main(fmt::format("{}{}{}", before[0], function, after[0]))))
        << before[0] << function;
    const std::string faulty = with_empty_main(fmt::format("{}{}{}", before[1], function, after[1]));
    EXPECT_FALSE(compile_text("a.frag", faulty)) << faulty;
  }
}

TEST(UnreachableFunction, IsRefusedInARecursionWhoseHalvesHavePassed) {
  const auto compiled = [](const char* in_f, const char* in_g) {
    return compile_text(
        "a.frag", with_empty_main(fmt::format("void g(); void f() {{ {} }} void g() {{ {} }}", in_f, in_g)));
  };
  EXPECT_TRUE(compiled("g();", ""));
  EXPECT_TRUE(compiled("", "f();"));
  EXPECT_FALSE(compiled("g();", "f();"));
}

}  // namespace
}  // namespace kiln::test
