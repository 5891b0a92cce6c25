#include <sstream>

#include <fmt/core.h>

#include "shadergen/spirv/module.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

const std::string plain_toy = "void mainImage(out vec4 colour, in vec2 place) { colour.xy = place; }\n";

/// One pixel, with iTime at 3, the other uniforms at 0, and every channel's red at 5.
std::vector<float> draw(const std::string& source) {
  const Shader shader = must(compile_text("toy.glsl", source, {.target = device_target()}));
  const Binding& block = shader.reflection.bindings.at(0);
  std::vector<float> uniforms(block.size / sizeof(float));
  for (const Member& member : block.members) {
    if (member.name == "iTime") uniforms[member.offset / sizeof(float)] = 3;
  }
  Launch launch{.resources = {{0, DescriptorType::uniform_buffer, to_bytes(uniforms)}}};
  for (std::uint32_t binding = 1; binding <= 4; ++binding) {
    launch.resources.push_back(
        {binding, DescriptorType::combined_image_sampler, to_bytes<float>({5, 0, 0, 0})});
  }
  return run_fragment(shader.words, launch);
}

TEST(Shadertoy, KeepsItsContractWithTheHost) {
  const Shader shader = must(compile_text("toy.glsl", plain_toy));
  EXPECT_TRUE(shader.upside_down);
  EXPECT_EQ(to_string(shader.warnings), "");
  std::string seen;
  for (const Binding& binding : shader.reflection.bindings) {
    seen += fmt::format("{}.{} {}; ", binding.set, binding.binding, binding.name);
    for (const Member& member : binding.members)
      seen += fmt::format("{} {}{}; ", member.type.name, member.name, member.array.empty() ? "" : "[]");
  }
  EXPECT_EQ(seen,
            "0.0 Shadertoy; vec3 iResolution; float iTime; vec4 iMouse; vec4 iDate; float iTimeDelta; float "
            "iFrameRate; "
            "int iFrame; float iSampleRate; float iChannelTime[]; vec3 iChannelResolution[]; "
            "int iKeepAlpha; int iCubeFace; "
            "0.1 iChannel0; 0.2 iChannel1; 0.3 iChannel2; 0.4 iChannel3; ");
  EXPECT_EQ(draw(plain_toy), (std::vector<float>{0.5F, 0.5F, 0, 1}));
}

TEST(Shadertoy, RunsAsWebGlWould) {
  // Each sets `c.r` to the number. Loops run iTime times, so that the driver cannot unroll them.
  const struct {
    const char *globals, *body;
    float red;
  } cases[] = {
      {"", "for (float i; i < iTime; i++) { float a, b = 1., d; a += b; d += a; c.r += d; }", 3},
      {"",
       "for (int i; i < int(iTime); i++) { mat2 m; bvec2 b; uint u; c.r += m[1][1] + float(b.y) + float(u) + "
       "1.;"
       "m += 2.; b.y = true; u++; }",
       3},
      {"struct S { float a[2]; vec3 v; };",
       "for (float i; i < iTime; i++) { S s, t[2]; highp float[2] f; float g[1 << 1]; struct L { int n, o; "
       "}; L l;"
       "struct { float q; } anon; c.r += ++s.a[1] + ++t[1].v.z + ++f[1] + ++g[1] + float(++l.o) + ++anon.q; "
       "}",
       18},
      {"struct S { float a; };", "for (float i; i < iTime; i++) for (S s; s.a < 2.; s.a++) c.r++;", 6},
      {"#define F float\n#define R return\n#define LOOP(n) for (F i; i < n; i++)\nF f(F x) { F y; y += x; R "
       "y; }",
       "LOOP(iTime) LOOP(iTime) c.r += f(1.);", 9},
      {"", "for (int i; i < int(iTime); i++) switch (i) { default: float x; x++; c.r += x; }", 3},
      {"struct light { float a; }; light f(float x) { if (x > 9.) return light(1.); }"
       "float g(float x) { if (x > 9.) { return 1.; } }",
       "light light; c.r = light.a + f(iTime).a + g(iTime) + 1.;", 1},
      {"float g, h[2]; struct S { vec2 v; } s;", "c.r = ++g + ++h[1] + ++s.v.y;", 3},
      {"struct S { float a; }; void f(out float x, out S s, out float[2] y, out highp float z[2], inout "
       "float w)"
       "{ x++; s.a++; y[1]++; z[1]++; w++; }",
       "float x, y[2], z[2], w; S s; for (float i; i < iTime; i++) f(x, s, y, z, w); c.r = x + s.a + y[1] + "
       "z[1] + w;",
       7},
      {"float fma(float a, float b, float d) { return a * b - d; } float min3(float a, float b, float d) { "
       "return d; }"
       "float round(float x) { return 1.; } int bitCount(int x); int bitCount(int x) { return 10; }",
       "c.r = fma(iTime, 2., 1.) + min3(0., 0., 1.) + round(iTime) + float(bitCount(1));", 17},
      {"float max(vec2 v) { return max(v.x, v.y); };", "float step = 2.; c.r = max(vec2(iTime, step));", 3},
      {"",
       "vec4 texture = texture2D(iChannel0, p), texture2D = texture2DLodEXT(iChannel3, p, 0.);"
       "c.r = texture.r + texture2D.r + iGlobalTime;",
       13},
      {"vec4 texture2D(sampler2D s, vec2 p) { return texture(s, p) * 2.; }", "c = texture2D(iChannel1, p);",
       10},
      {"float f(float iGlobalTime) { return iGlobalTime + iTime; }",
       "float iTime = 1.; c.r = f(iTime) + iGlobalTime;", 7},
      {"#define iGlobalTime (iTime + 1.)\n", "c.r = iGlobalTime;", 4},
      {"float iGlobalTime = iTime * 2.; const float iSampleRate = 1.;", "c.r = iGlobalTime + iSampleRate;",
       7},
      {"uniform highp float iTime, own; uniform vec3 iChannelResolution[4]; uniform sampler2D iChannel0, "
       "iChannel1;",
       "c.r = iTime + own + texture(iChannel1, p).r;", 8},
      {"layout(location = 0) out vec4 colour; float Shadertoy = 1., kiln_colour = 2., K0place = 3., place = "
       "4.;"
       "void main() { colour = vec4(9); }",
       "c.r = Shadertoy + kiln_colour + K0place + place;", 10},
      {"#version 300 es\n#extension GL_OES_standard_derivatives : enable\n"
       "#if defined GL_ES && __VERSION__ == 300 && !defined VULKAN && !UNDEFINED\n#define N "
       "HW_PERFORMANCE\n#endif\n",
       "c.r = float(N);", 1},
      {"precision mediump float; lowp float third(mediump float x) { return 1e5 / x; }",
       "c.r = floor(third(iTime));", 33333},
  };
  for (const auto& [globals, body, red] : cases) {
    const std::string source = fmt::format("{}\nvoid mainImage(out vec4 c, vec2 p) {{ {} }}", globals, body);
    EXPECT_EQ(draw(source)[0], red) << source;
  }
  EXPECT_EQ(draw("#define mainImage(c, p) float i; c.r += p.x + iTime + i")[0], 3.5F);
}

TEST(Shadertoy, PlainUniformsEndItsBlock) {
  const Shader shader =
      must(compile_text("toy.glsl", "uniform float iTime, gain = .5; uniform sampler2D own;" + plain_toy));
  EXPECT_EQ(shader.reflection.bindings.at(0).members.back().name, "gain");
  EXPECT_EQ(shader.hints, (std::vector<ParameterHint>{{"gain", {0.5}}}));
  EXPECT_EQ(shader.reflection.bindings.back().name, "own");
  EXPECT_EQ(shader.reflection.bindings.back().binding, 5);
}

TEST(Shadertoy, AFailedAssertionPaintsItsPixel) {
  const auto asserting = [](const char* call) {
    return draw(fmt::format("void mainImage(out vec4 c, vec2 p) {{ {}; c = vec4(.5); }}", call));
  };
  EXPECT_EQ(asserting("st_assert(iTime == 3.)"), (std::vector<float>{0.5F, 0.5F, 0.5F, 1}));
  EXPECT_EQ(asserting("st_assert(iTime == 0.)"), (std::vector<float>{1, 0, 0, 1}));
  EXPECT_EQ(asserting("st_assert(false, 2)"), (std::vector<float>{0, 0, 1, 1}));
}

TEST(Shadertoy, ChannelsAreStructsToo) {
  const std::string head = "void mainImage(out vec4 c, vec2 p) { ";
  EXPECT_EQ(
      draw(head + "c.r = texture(iCh2.sampler, p).r + float(iCh2.loaded) + iCh0.size.x + iCh3.time; }")[0],
      6);
  EXPECT_EQ(draw("struct S { float size; };" + head + "S iCh0 = S(2.); c.r = iCh0.size; }")[0], 2);
}

TEST(Shadertoy, MainImageMayBeCalledAheadOfItsBody) {
  EXPECT_EQ(draw("void mainVR(out vec4 c, vec2 p, vec3 a, vec3 b) { mainImage(c, p); }" + plain_toy)[0],
            0.5F);
}

TEST(Shadertoy, LaterKeywordsAreOrdinaryNames) {
  std::istringstream words(
      "sampler samplerShadow texture1D texture2D texture3D textureCube utexture2DArray textureBuffer "
      "subpassInput buffer "
      "shared precise sample patch subroutine coherent restrict readonly image2D double dvec3 sampler2DMS "
      "samplerBuffer "
      "samplerCubeArray noperspective float16_t int64_t demote nonuniformEXT rayQueryEXT input filter half "
      "main VULKAN "
      "fma ldexp findMSB textureGather noise1 dFdxFine subgroupAdd barrier");
  std::string source;
  std::string sum = "0.";
  std::string fields;
  for (std::string word; words >> word;) {
    source += fmt::format("float {0}(float {0}) {{ return {0}; }}\n", word);
    fields += fmt::format("float {};", word);
    sum += fmt::format(" + {0}(s.{0} + 1.)", word);
  }
  source +=
      fmt::format("struct S {{ {} }};\nvoid mainImage(out vec4 c, vec2 p) {{ S s; c.r = {}; }}", fields, sum);
  EXPECT_EQ(draw(source)[0], 43);
}

TEST(Shadertoy, KeepsNamesAndFullPrecision) {
  const std::string text = must(disassemble(must(compile_text("toy.glsl", R"(
      precision lowp float;
      struct Ray { mediump vec2 origin; };
      void mainImage(out vec4 c, vec2 p) { Ray buffer = Ray(unpackHalf2x16(uint(p.x))); c.xy = buffer.origin; })"))
                                                .words));
  for (const char* name : {"\"buffer\"", "\"origin\"", "\"Ray\"", "\"mainImage("})
    EXPECT_TRUE(contains(text, name)) << name;
  EXPECT_FALSE(contains(text, "RelaxedPrecision"));
}

TEST(Shadertoy, IsToldFromPlainGlsl) {
  const std::string version = "#version 450\n";
  const std::string main = "void main() {}\n";
  const std::tuple<const char*, std::string, bool> cases[] = {
      {"a.frag.glsl", plain_toy, true},
      {"a.FRAG", "\xEF\xBB\xBF" + plain_toy, true},
      {"a.frag", version + plain_toy, true},
      {"a.txt", plain_toy, true},
      {"a.glsl", "#include \"toy.h\"", true},
      {"a.frag", "#include \"toy.h\"", true},
      {"a.frag", version + "#include \"toy.h\"", true},
      {"a.frag", version + plain_toy + main, false},
      {"a.frag", version + plain_toy + "#include \"main.h\"", false},
      {"a.frag", version + "// mainImage\n" + main, false},
  };
  for (const auto& [name, text, is_toy] : cases) {
    const Compilation compilation =
        compile_in_memory(name, {{name, text}, {"toy.h", plain_toy}, {"main.h", main}});
    EXPECT_EQ(must(compilation.shader).upside_down, is_toy) << name << '\n' << text;
  }
}

TEST(Shadertoy, ReportsErrorsInTheUsersTerms) {
  const std::string head = "void mainImage(out vec4 c,\n  vec2 p) {\n";
  const std::pair<std::string, const char*> cases[] = {
      {"// one\r\n#define A(x) \\\r\n x\r\n/*\r\n*/\r\n" + head + "float a, b[2];\nc = A(buffer);\n}",
       "toy.glsl:9: error: undeclared identifier 'buffer'"},
      {"#include \"fine.h\"\n#if 0\n\n#endif\n" + head + "oops;\n}",
       "toy.glsl:7: error: undeclared identifier 'oops'"},
      {"\n#include \"bad.h\"\n" + head + "}", "bad.h:3: error: undeclared identifier 'oops'"},
      {"\n#include \"no.h\"\n", "toy.glsl:2: error: cannot find the include \"no.h\": tried no.h"},
      {head + "c = vec4(\n\n", "toy.glsl:3: error: syntax error, expected ')' after '('"},
      {"\nvoid mainImage(vec3 c) {}",
       "toy.glsl:2: error: mainImage must be declared as void mainImage(out vec4, in vec2)"},
      {"#if 0\n" + plain_toy + "#endif", "toy.glsl: error: the shader has no mainImage function"},
  };
  for (const auto& [text, message] : cases) {
    const MemoryFiles files{
        {"toy.glsl", text}, {"fine.h", "\n\n\nfloat f;\n\n"}, {"bad.h", "#pragma once\n\nfloat f = oops;"}};
    EXPECT_EQ(to_string(error_of(compile_in_memory("toy.glsl", files).shader)), message);
  }
}

}  // namespace
}  // namespace kiln::test
