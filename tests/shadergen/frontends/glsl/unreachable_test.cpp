#include "shadergen/frontends/glsl/unreachable.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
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

TEST(CheckOfChanges, SaysWhatTheCompileSaysAfterTheSoundTextHasPassed) {
  const std::string sound =
      with_empty_main("float leaf(float x) { return x; }\nfloat user() { return leaf(1.0); }");
  const auto edited = [&](std::string_view from, std::string_view to) {
    return std::string(sound).replace(sound.find(from), from.size(), to);
  };
  for (const std::string& broken : {edited("x; }", "oops; }"), edited("float x", "float x, int y"),
                                    edited("1.0)", "1.0"), edited("x; }", "x;"), edited("main", "other")}) {
    EXPECT_EQ(glsl::check_changes(stream_of("a.frag", sound)), Diagnostics());
    const Diagnostics found = glsl::check_changes(stream_of("a.frag", broken));
    EXPECT_EQ(found, glsl::translate(stream_of("a.frag", broken)).error()) << broken;
  }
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
      {"a.geom",
       "layout(points) in; layout(points, max_vertices = 1) out; layout(location = 0) out vec4 c;"
       "void f() { EmitStreamVertex(0); }"},
      {"a.comp",
       "#extension GL_EXT_subgroup_uniform_control_flow : require\n"
       "void f() [[subgroup_uniform_control_flow]] {}"},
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
              "a.frag:2: error: undeclared identifier 'oops'");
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
  EXPECT_EQ(to_string(made.check_unreachable()), "a.glsl:2: error: undeclared identifier 'oops'\n");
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

TEST(UnreachableFunction, IsCheckedAgainWhenAReferenceIsDefinedOtherwise) {
  const auto compiled = [](const char* member) {
    return compile_text("a.comp", with_empty_main(fmt::format(R"(#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
struct List {{ Node first; }};
layout(buffer_reference) buffer Node {{ int {}; }};
int f(List list) {{ return list.first.value; }})",
                                                              member)));
  };
  EXPECT_TRUE(compiled("value"));
  EXPECT_FALSE(compiled("other"));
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

/// Enough unused variables for them to be left out, and then `code` on line 3.
std::string with_spare_variables(const std::string& code) {
  std::string text = "#version 450\n";
  for (int count = 0; count < 100; ++count) text += fmt::format("float spare{0} = sqrt({0}.0);", count);
  return text + '\n' + code;
}

TEST(UnreachableVariable, DoesNotGoToGlslang) {
  const QuickCompilation made = quickly("a.frag", with_spare_variables(R"(
layout(binding = 0) uniform Look { float gain, first; float unused; } look;
const int size = 2, parameter_size = 3;
float first = look.first, gain = look.gain;
float unused = look.unused / 100;
const vec2[] table = vec2[](vec2(7.5));
float of_unused = 8.5;
struct S { float a[size]; };
void declared(float a[parameter_size]);
float f() { return of_unused; }
float base = 1.5, derived = base * spare3;
void main() { derived; })"));
  ASSERT_TRUE(made.compilation.shader);
  for (const char* kept : {"1.5", "spare3"}) EXPECT_TRUE(has_token(made.tokens->tokens, kept)) << kept;
  for (const char* dropped : {"spare4", "100", "7.5", "8.5"})
    EXPECT_FALSE(has_token(made.tokens->tokens, dropped)) << dropped;
  EXPECT_EQ(to_string(made.check_unreachable()), "");
}

TEST(UnreachableVariable, StaysIfItsInitializerHasAnEffect) {
  for (const char* code :
       {"float kept = n++;", "float kept = n += 1.0;", "float kept = (n = 1.0);", "float a, kept = n = 1.0;",
        "float kept = modf(1.5, n);", "float f() { return n++; } float kept = f();",
        "float max(bool a) { return n++; } float kept = max(true);"}) {
    const QuickCompilation made =
        quickly("a.frag", with_spare_variables(fmt::format("float n; {} void main() {{}}", code)));
    ASSERT_TRUE(made.compilation.shader) << code;
    EXPECT_TRUE(has_token(made.tokens->tokens, "kept")) << code;
    EXPECT_FALSE(has_token(made.tokens->tokens, "spare0")) << code;
  }
}

TEST(UnreachableVariable, LeavesTheReflectionAsItWouldBe) {
  const glsl::TokenStream stream =
      stream_of("a.frag", with_spare_variables(R"(
uniform Named { float a; float b; } named;
uniform Anonymous { float c; float d; };
uniform Unread { float e; } unread;
buffer Sized { float list[]; float after; };
layout(push_constant) uniform Push { float p; } push;
layout(constant_id = 3) const int count = 2;
in vec2 u, v;
float a = 1.0, e = 2.0;
float from_named = named.b;
float from_anonymous = d;
float from_list = list[1];
float from_far = list[6];
float from_push = push.p;
const int twice = count * 2;
vec2 from_u = u;
vec2 from_v = v;
vec4 place = gl_FragCoord;
void main() {})"),
                {.glsl = {.auto_bind_uniforms = true, .auto_map_locations = true}});
  const Draft pruned = must(glsl::compile_tokens(stream));
  const Draft whole = must(glsl::translate(stream));
  EXPECT_LT(pruned.words.size(), whole.words.size() / 2);
  EXPECT_EQ(must(reflect(pruned.words)), must(reflect(whole.words)));
}

TEST(UnreachableVariable, IsOutOfTheModuleWhetherOrNotItHadPassed) {
  const std::string text = with_spare_variables(
      "float only_here = 4.5; float f() { return only_here; } void main() { spare7 += 1.0; }");
  const std::vector<std::uint32_t> quick = must(quickly("a.frag", text).compilation.shader).words;
  for (int time = 0; time < 2; ++time) EXPECT_EQ(must(compile_text("a.frag", text)).words, quick);
  EXPECT_FALSE(has_token(glsl::unchecked_tokens(stream_of("a.frag", text)), "only_here"));
}

TEST(UnreachableVariable, IsStillChecked) {
  const std::pair<const char*, const char*> good_and_bad[] = {
      {"float x = spare1;", "float x = oops;"},
      {"float y; float x = y;", "vec2 y; float x = y;"},
      {"float y; float x = y;", "float x = y; float y;"},
      {"float x;", "float x; float x;"},
      {"float x;", "float x; void x() {}"},
      {"float x;", "void x() {} float x;"},
      {"float x;", "float x; void x();"},
      {"float x;", "float x; struct x { int a; };"},
      {"float x;", "float x; layout(binding = 0) uniform B { float x; };"},
      {"float x;", "float x; layout(binding = 0) uniform B { float a; } x;"},
      {"float x; void f() { x = 1.0; }", "const float x = 0.0; void f() { x = 1.0; }"},
      {"float f() { return sin(1.0); }", "float sin; float f() { return sin(1.0); }"}};
  for (const auto& [good, bad] : good_and_bad) {
    EXPECT_TRUE(compile_text("a.frag", with_spare_variables(good) + "void main() {}")) << good;
    const std::string faulty = with_spare_variables(bad) + "void main() {}";
    EXPECT_EQ(error_of(compile_text("a.frag", faulty)).line, 3) << bad;
    const QuickCompilation made = quickly("a.frag", faulty);
    EXPECT_TRUE(!made.compilation.shader || has_errors(made.check_unreachable())) << bad;
  }
}

TEST(UnreachableVariable, WarnsEveryTimeAndInTheOrderOfTheSource) {
  const std::string text = with_spare_variables("float a__b;\nvoid main() { int c__d; }");
  for (int time = 0; time < 2; ++time) {
    const Diagnostics warnings = must(compile_text("a.frag", text)).warnings;
    ASSERT_EQ(warnings.size(), 2);
    EXPECT_EQ(std::pair(warnings[0].line, warnings[1].line), std::pair(3U, 4U));
  }
}

}  // namespace
}  // namespace kiln::test
