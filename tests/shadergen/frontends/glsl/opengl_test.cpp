#include <fmt/core.h>

#include "tests/support/gpu.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

/// "opengl", "vulkan", "shadertoy", or the first error's code.
std::string verdict_on(const std::string& name, const std::string& text, const CompileOptions& options = {}) {
  const Result<Shader> shader = compile_text(name, text, options);
  if (!shader) return error_of(shader).code;
  return shader->opengl ? "opengl" : shader->upside_down ? "shadertoy" : "vulkan";
}

/// The red of one pixel, with every plain uniform's floats at 3, and every sampler's red at 5.
float red_of(const std::string& source) {
  const Shader shader = must(compile_text("a.frag", source, {.target = device_target()}));
  EXPECT_TRUE(shader.opengl) << source;
  Launch launch;
  for (const Binding& binding : shader.reflection.bindings) {
    const std::vector<float> values =
        binding.image ? std::vector<float>{5, 0, 0, 0} : std::vector<float>(binding.size / 4 + 4, 3);
    launch.resources.insert(launch.resources.end(), binding.count,
                            {binding.binding, binding.type, to_bytes(values)});
  }
  return run_fragment(shader.words, launch)[0];
}

std::string bindings_of(const Shader& shader) {
  std::string text;
  for (const Binding& binding : shader.reflection.bindings) {
    text += fmt::format("{}.{} {}", binding.set, binding.binding, binding.name);
    for (const Member& member : binding.members) text += fmt::format(" {}@{}", member.name, member.offset);
    text += "; ";
  }
  return text;
}

std::string locations_of(std::span<const InterfaceVariable> variables) {
  std::string text;
  for (const InterfaceVariable& variable : variables) {
    if (variable.location) text += fmt::format("{}={} ", variable.name, *variable.location);
  }
  return text;
}

std::map<std::string, std::vector<double>> defaults_of(const Shader& shader) {
  std::map<std::string, std::vector<double>> defaults;
  for (const ParameterHint& hint : shader.hints) defaults[hint.name] = hint.default_value;
  return defaults;
}

TEST(OpenGlRule, TakesEveryVersion) {
  for (const std::string head : {"", "#version 100\n", "#version 110\n", "#version 120\n", "#version 130\n"})
    EXPECT_EQ(verdict_on("a.frag", head + "void main() { gl_FragColor = vec4(1); }"), "opengl") << head;
  for (const char* version : {"130", "140", "150", "150 compatibility", "300 es", "310 es", "330 core", "410",
                              "430", "450", "460 core"}) {
    EXPECT_EQ(
        verdict_on("a.frag", fmt::format("#version {}\nprecision highp float; uniform float t; out vec4 c;"
                                         "void main() {{ c = vec4(t); }}",
                                         version)),
        "opengl")
        << version;
  }
}

TEST(OpenGlRule, LeavesWhatCompilesForVulkan) {
  for (const char* text :
       {"#version 330\nlayout(location = 0) out vec4 c; void main() { c = vec4(1); }",
        "#version 140\nvoid main() { gl_FragColor = vec4(1); }",
        "#version 430\nlayout(binding = 0) uniform highp sampler2D s; layout(early_fragment_tests) in;"
        "layout(std140) uniform; in vec4 gl_FragCoord; void f(in float a, out float b) {} void main() {}",
        "#version 430\n#ifndef VULKAN\nuniform float a, b; out vec4 c;\n#endif\nvoid main() {}"})
    EXPECT_EQ(verdict_on("a.frag", text), "vulkan") << text;
}

TEST(OpenGlRule, OneSlipInAVulkanShaderGetsItsError) {
  const std::string out = "layout(location = 0) out vec4 c;";
  for (const std::string& text :
       {"#version 450\n" + out + "uniform float time;", std::string("#version 450\nout vec4 c;"),
        "#version 460 core\n" + out + "in vec2 uv;", "#version 450\n" + out + "uniform sampler2D s;",
        "#version 450\n" + out + "uniform Block { float a, b; };",
        "#version 400\n" + out + "layout(location = 0) in vec2 uv; uniform float time;"}) {
    const Result<Shader> shader = compile_text("a.frag", text + "void main() { c = vec4(1); }");
    EXPECT_EQ(error_of(shader).line, 2) << text;
    EXPECT_TRUE(contains(shader.error().back().message, "-x opengl")) << text;
  }
  EXPECT_EQ(verdict_on("a.frag", out + "void main() {}"), "glsl-no-version");
}

TEST(OpenGlRule, AWordOfVulkansOutweighsAnySigns) {
  for (const char* word :
       {"layout(set = 0, binding = 0) uniform sampler2D s;", "layout(push_constant) uniform P { float p; };",
        "layout(constant_id = 0) const int n = 1;", "layout(binding = 0) uniform texture2D t;"})
    EXPECT_EQ(
        verdict_on(
            "a.frag",
            fmt::format("#version 430\nuniform float a; uniform float b; out vec4 c; {} void main() {{}}",
                        word)),
        "glsl-error")
        << word;
}

TEST(OpenGlRule, AStatedLanguageWins) {
  const std::string either = "#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(1); }";
  EXPECT_EQ(verdict_on("a.frag", either, {.language = SourceLanguage::opengl}), "opengl");
  EXPECT_EQ(
      verdict_on("a.frag", "#version 330\nout vec4 c; void main() {}", {.language = SourceLanguage::vulkan}),
      "glsl-error");
  EXPECT_EQ(verdict_on("a.frag", "#version 330\nout vec4 c; void main() {}",
                       {.glsl = {.auto_map_locations = true}}),
            "vulkan");
}

TEST(OpenGlRule, APortFromShadertoyGoesByItsMain) {
  const std::string image = "void mainImage(out vec4 c, vec2 p) { c = p.xyxy; }\n";
  EXPECT_EQ(verdict_on("a.frag", image + "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }"),
            "opengl");
  EXPECT_EQ(
      verdict_on("a.frag", image + "uniform float a; out vec4 o; void main() { mainImage(o, vec2(a)); }"),
      "shadertoy");
  EXPECT_EQ(verdict_on("a.frag", image, {.language = SourceLanguage::opengl}), "shadertoy");
}

TEST(OpenGlRule, TheStageComesFromAnyUsualNameOrTheCode) {
  const std::string vertex = "attribute vec4 p; void main() { gl_Position = p; }";
  EXPECT_EQ(must(compile_text("a.vs", vertex)).reflection.stage, Stage::vertex);
  EXPECT_EQ(must(compile_text("a.glsl", vertex)).reflection.stage, Stage::vertex);
  EXPECT_EQ(must(compile_text("a.glsl", "void main() { gl_FragColor = vec4(1); }")).reflection.stage,
            Stage::fragment);
  EXPECT_EQ(verdict_on("a.vs", "#version 330\nvoid main() {}"), "opengl");
  EXPECT_EQ(verdict_on("a.vs", "#version 330\nvoid main() {}", {.stage = Stage::vertex}), "vulkan");
  EXPECT_EQ(verdict_on("a.vs", "#version 450\nvoid main() {}", {.language = SourceLanguage::vulkan}),
            "unknown-stage");
}

TEST(OpenGl, RunsAsWebGlWould) {
  // Each sets `r` to the number.
  const struct {
    const char *globals, *body;
    float red;
  } cases[] = {
      {"#if defined GL_ES && __VERSION__ == 100 && defined GL_OES_standard_derivatives && !defined VULKAN\n"
       "#extension GL_OES_standard_derivatives : require\nprecision mediump float;\n#define N 2.\n#endif\n",
       "r = N * dFdx(gl_FragCoord.x);", 2},
      {"#version 120\n#ifndef GL_ES\nconst float n = float(__VERSION__);\n#endif\n", "r = n;", 120},
      {"uniform float n; float total; vec2 pair[2];",
       "for (float i; i < n; i++) { float a; a += 1.; total += a + pair[1].y; } r = total + gl_FragColor.a;",
       3},
      {"uniform sampler2D texture, other;",
       "r = texture2D(texture, vec2(0)).r + texture2DLodEXT(other, vec2(0), 0.).r;", 10},
      {"float smooth(float flat) { float sample = flat, buffer = 2.; float uint; return sample * buffer + "
       "uint; }"
       "struct patch { float layout, shared; };",
       "patch sampler = patch(1., 2.); r = smooth(sampler.shared);", 4},
      {"float round(float x) { return 7.; } mat2 transpose(mat2 m) { return m; } int max(int a, int b) { "
       "return 20; }"
       "float min(vec2 v) { return min(v.x, v.y); }",
       "r = round(1.) + transpose(mat2(0, 1, 0, 0))[0][1] + float(max(1, 2)) + max(2., 4.) + min(vec2(8, "
       "9));",
       40},
      {"", "float distance = distance(1., 3.), step = 2.; r = distance * step;", 4},
      {"float twice(float x) { float x = 2. * x; return x; }", "r = twice(3.);", 6},
      {"uniform float a; float f() { return a; } const int n = 2; struct Light { vec3 at; float power[n]; };"
       "uniform Light lights[n]; uniform bool on; uniform mat3 turn; uniform float a;",
       "r = on ? f() + lights[1].power[1] + turn[2][2] : 0.;", 9},
      {"uniform struct { float a; } one; uniform struct Two { float b; } two; Two copy;",
       "copy = two; r = one.a + copy.b;", 6},
      {"struct Material { sampler2D map; float gain; }; uniform Material wood, parts[2];",
       "r = texture2D(wood.map, vec2(0)).r * wood.gain + texture2D(parts[1].map, vec2(0)).r;", 20},
      {"uniform float a; uniform float b = a * 2.;", "r = b;", 6},
      {"invariant varying vec2 uv; varying mat3 v_unread;", "r = uv.x;", 0.5F},
  };
  for (const auto& [globals, body, red] : cases) {
    const std::string source =
        fmt::format("{}\nvoid main() {{ float r; {} gl_FragColor.r = r; }}", globals, body);
    EXPECT_EQ(red_of(source), red) << source;
  }
  EXPECT_EQ(red_of("void main() { gl_FragData[0] = vec4(2); }"), 2);
}

TEST(OpenGl, ASubroutineUniformCountsItsFunctions) {
  const Shader shader = must(compile_text("a.frag", R"(#version 430
      subroutine float Shade(float, inout float seen[1]); subroutine void Step();
      layout(location = 3) subroutine uniform Shade shade[2]; subroutine uniform Step step_on;
      out vec4 c;
      subroutine(Shade) float halved(float x, inout float seen[1]) { seen[0] += 1; return x / 2; }
      layout(index = 5) subroutine(Shade) float doubled(float x, inout float seen[1]) { return x * 2; }
      subroutine(Step) void paint() { c.a = 7; }
      void main() { float seen[1]; c.rgb = vec3(shade[0](4, seen), shade[1](4, seen), seen[0]); step_on(); })",
                                          {.target = device_target()}));
  std::vector<std::int32_t> choices(12);
  choices[0] = 1;
  EXPECT_EQ(
      run_fragment(shader.words, {.resources = {{0, DescriptorType::uniform_buffer, to_bytes(choices)}}}),
      (std::vector<float>{8, 2, 1, 7}));
}

TEST(OpenGl, GivesEachResourceABindingOfItsOwn) {
  const std::string declarations = R"(#version 430
      layout(binding = 0) uniform sampler2D first; layout(location = 7) uniform float gain; uniform vec3 tint;
      layout(shared) uniform Frame { mat4 view; }; layout(std430, binding = 0) readonly buffer Items { float at[]; } items;
      struct Material { sampler2D map; }; uniform Material material;
      void main() {})";
  EXPECT_EQ(bindings_of(must(compile_text("a.frag", declarations))),
            "0.0 Uniforms gain@0 tint@16; 0.1 first; 0.2 Frame view@0; 0.3 items at@0; 0.4 material.map; ");
  EXPECT_TRUE(bindings_of(must(compile_text("a.vert", declarations)))
                  .starts_with("0.64 VertexUniforms gain@0 tint@16; 0.65 first"));
}

TEST(OpenGl, LocatesAttributesInOrderAndVaryingsByName) {
  const Shader shader = must(compile_text("a.vert", R"(#version 330
      in vec3 place; layout(location = 1) in vec2 uv; in mat2 turn; in float unread;
      out vec2 second; out mat3 first; out Third { vec4 a, b; } block; out float zeal;
      void main() { gl_Position = vec4(turn * uv, place.xy); })"));
  EXPECT_EQ(locations_of(shader.reflection.inputs), "place=0 uv=1 turn=2 ");
  EXPECT_EQ(locations_of(shader.reflection.outputs), "block=0 first=2 second=5 zeal=6 ");
}

TEST(OpenGl, InitializersAreDefaults) {
  const Shader shader = must(compile_text("a.frag", R"(#version 330
      const float half_turn = 1.5; struct Lamp { ivec2 at; bool on; };
      uniform float gain = half_turn * 2, zero; uniform mat2 turn = mat2(2);
      uniform float weights[] = float[](0.25, sqrt(4.)); uniform Lamp lamp = Lamp(ivec2(-1, 2), true);
      uniform vec2 tagged = vec2(1);  // @default(3, 4)
      void main() {})"));
  const std::map<std::string, std::vector<double>> expected{
      {"gain", {3}},        {"turn", {2, 0, 0, 2}}, {"weights[0]", {0.25}}, {"weights[1]", {2}},
      {"lamp.at", {-1, 2}}, {"lamp.on", {1}},       {"tagged", {3, 4}}};
  EXPECT_EQ(defaults_of(shader), expected);
}

TEST(OpenGl, TagsAndBoolsChooseWidgets) {
  for (const char* entry :
       {"void main() { gl_FragColor = vec4(1); }", "void mainImage(out vec4 c, vec2 p) {}"}) {
    const Shader shader = must(compile_text(
        "a.frag",
        std::string("uniform float speed = 2., drag;  // How fast. @range(0, 4)\nuniform bool fog;\n") +
            entry));
    ASSERT_EQ(shader.hints.size(), 3) << entry;
    EXPECT_EQ(shader.hints[0], (ParameterHint{"speed", {2}, {{0, 4}}, {}, "How fast."}));
    EXPECT_EQ(shader.hints[1].name, "drag");
    EXPECT_EQ(shader.hints[2], (ParameterHint{.name = "fog", .widget = ParameterHint::Widget::toggle}));
    EXPECT_EQ(to_string(shader.warnings), "");
  }
}

TEST(OpenGl, ReportsErrorsInTheUsersTerms) {
  const std::string main = "void main() { gl_FragColor = vec4(1); }\n";
  const std::pair<std::string, const char*> cases[] = {
      {"uniform float a;\n" + main + "float f(float buffer) {\n return buffer.oops; }",
       "a.frag:4: error: 'float' has no component 'o'"},
      {main + "\nuniform Missing a;", "a.frag:3: error: unknown type 'Missing'"},
      {main + "uniform float a;\nuniform vec2 a;", "a.frag:3: error: "},
      {main + "\nuniform float gain = vec2(1);", "a.frag:3: error: cannot convert from 'vec2' to 'float'"},
      {"uniform float a\n" + main, "a.frag:1: error: syntax error"},
      {"uniform float a;\nvoid main() {\n gl_FragColor = vec4(a;\n}", "a.frag:3: error: syntax error"},
      {"uniform float a;\n#if 1\n" + main, "a.frag:2: error: missing #endif"},
      {"uniform float a;", "a.frag: error: the shader has no main function"},
      {"\nuniform sampler2DRect r;" + main,
       "a.frag:2: error: 'sampler2DRect': Vulkan has no rectangle textures"},
      {"struct M { sampler2D map; float a; }; uniform M m;\nvec4 f(M n) { return texture2D(n.map, vec2(0)); "
       "}" +
           main,
       "a.frag:2: error: 'map': a sampler in a struct"},
  };
  for (const auto& [text, start] : cases) {
    const std::string message = to_string(error_of(compile_text("a.frag", text)));
    EXPECT_TRUE(message.starts_with(start) && !contains(message, "K0")) << message;
  }
}

}  // namespace
}  // namespace kiln::test
