#include "shadergen/passes/instrument/numbers.hpp"

#include <random>

#include <fmt/args.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/shadergen/passes/instrument/twin.hpp"

namespace kiln::test {
namespace {

Lifted lift(const std::string& code, const CompileOptions& options = {}) {
  return Lifted(module_of("a.frag", varyings + code, options), options.target);
}

bool same_twin(const std::string& one, const std::string& other) {
  return lift("void main() {" + one + "}").twin.words() == lift("void main() {" + other + "}").twin.words();
}

constexpr const char* many_uses = R"(
  struct Light {{ vec3 colour; int kind; float power; }};
  float wave(float x, float k) {{ return sin(x * k + {0}) * {1}; }}
  void main() {{
    Light light = Light(vec3({2}, {3}, {4}), 2, {5});
    mat2 turn = mat2({0}, {2}, {4}, {1});
    float weights[2] = float[2]({3}, {5});
    float sum = {6};
    for (int i = 0; i < light.kind; ++i) sum += wave((turn * uv)[i], {7}) * weights[i];
    c = vec4(light.colour * light.power, uv.x > {6} ? sum : {7}) + pow(uv.x - 3.0, 2.0);
  }})";

TEST(Numbers, RandomEditsKeepTheTwinAndDrawWhatARecompileDraws) {
  std::mt19937 random(7);
  const auto edit = [&] {
    // Few values, so that literals often coincide with each other and with the exponent.
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    for (int i = 0; i < 8; ++i)
      values.push_back(std::array{"0.0", "1.0", "2.0", "0.25", "3.0"}[random() % 5]);
    return lift(fmt::vformat(many_uses, values));
  };
  const Lifted first = edit();
  for (int i = 0; i < 40; ++i) {
    const Lifted next = edit();
    ASSERT_EQ(next.twin.words(), first.twin.words()) << "edit " << i;
    if (i % 10 == 0) expect_same_picture(first.twin, next.numbers, next.plain);
  }
}

TEST(Numbers, NamesCommentsAndLinesDoNotChangeTheTwin) {
  EXPECT_TRUE(
      same_twin("float a = uv.x * 2.0; c = vec4(a);", "\n// why\nfloat b =\n uv.x * 3.0; c = vec4(b);"));
}

TEST(Numbers, AnyOtherEditChangesTheTwin) {
  EXPECT_FALSE(same_twin("c = vec4(uv.x + 2.0);", "c = vec4(uv.x * 2.0);"));
  EXPECT_FALSE(same_twin("c = vec4(uv.x + 2.0);", "c = vec4(uv.y + 2.0);"));
}

TEST(Numbers, TheQuickTestTellsAStructuralEditFromANumberEdit) {
  const auto words = [](const std::string& body) { return lift("void main() {" + body + "}").plain.words(); };
  EXPECT_TRUE(instrument::may_share_twin(words("c = vec4(uv.x + 2.0);"), words("\nc =\nvec4(uv.x + 3.0);")));
  EXPECT_FALSE(instrument::may_share_twin(words("c = vec4(uv.x + 2.0);"), words("c = vec4(uv.x * 2.0);")));
}

/// A shader with a `$` for one literal, and two values for that.
struct Context {
  const char* name;
  const char* body;
  const char* before = "0.3";
  const char* after = "0.7";
  const char* declarations = "";

  [[nodiscard]] Lifted with(const char* literal) const {
    std::string code = fmt::format("{} void main() {{ c = vec4(uv, uv); {} }}", declarations, body);
    return lift(code.replace(code.find('$'), 1, literal));
  }
};

std::string name_of_context(const testing::TestParamInfo<Context>& info) { return info.param.name; }

constexpr const char* with_sampler = "layout(binding = 1) uniform sampler2D s;";

class StaysConstant : public testing::TestWithParam<Context> {};

TEST_P(StaysConstant, SoItsEditChangesTheTwin) {
  EXPECT_NE(GetParam().with(GetParam().before).twin.words(), GetParam().with(GetParam().after).twin.words());
}

INSTANTIATE_TEST_SUITE_P(
    Numbers, StaysConstant,
    testing::Values(
        Context{"Double", "c.x = float(double(uv.x) + $);", "2.0lf", "3.0lf"},
        Context{"TexelOffset", "c = textureOffset(s, uv, ivec2($, 0));", "1", "2", with_sampler},
        Context{"GatheredComponent", "c = textureGather(s, uv, $);", "1", "2", with_sampler},
        Context{"ConstantIndex", "c.x = c[$];", "1", "2"},
        Context{"IndexThatTheDriverCanFold", "int i = $; c.x = c[i + 1];", "1", "2"},
        Context{"LoopBound", "for (int i = 0; i < $; ++i) c += uv.x;", "4", "5"},
        Context{"LoopStart", "for (int i = $; i < 9; ++i) c += uv.x;", "4", "5"},
        Context{"FloatLoopStep", "for (float i = 0.0; i < 4.0; i += $) c += uv.x;"},
        Context{"LoopBoundPassedToAFunction", "add($);", "4", "5",
                "void add(int n) { for (int i = 0; i < n; ++i) c += uv.x; }"},
        Context{"TestOfALoopCounter", "for (int i = 0; i < 9; ++i) if (i == $) c += uv.x;", "4", "5"},
        Context{"SwitchOverMuchCode", "if (on) { b(); b(); b(); b(); b(); }", "true", "false",
                "const bool on = $; void a() { c = c * c.yzwx + c.wxyz * c; } void b() { a(); a(); a(); a(); "
                "a(); }"},
        Context{"SwitchInAFunctionThatIsCalledOften", "b(); b(); b(); b(); b();", "true", "false",
                "const bool on = $; void a() { if (on) c = c * c.yzwx + c.wxyz * c; }"
                "void b() { a(); a(); a(); a(); a(); }"},
        Context{"SignedModulus", "c.x = float(int(uv.x) % $);", "3", "4"},
        Context{"WholeExponent", "c.x = pow(uv.x, $);", "2.0", "3.0"},
        Context{"WholeExponentInAVariable", "float e = $; c.x = pow(uv.x, e);", "2.0", "3.0"},
        Context{"ZeroThatSwitchesANanOff", "c.x += $ * sqrt(uv.x - 0.5);", "0.0"},
        Context{"ZeroThatTheDriverWorksOut", "int on = $; c.x += float(on) * sqrt(uv.x - 0.5);", "0", "1"},
        Context{"ZeroInAFusedProduct", "c.x = fma(sqrt(uv.x - 0.5), $, uv.y);", "0.0"},
        Context{"ZeroThatAMaskedNanIsAddedTo", "c.x = $ + step(uv.y, uv.x) * sqrt(uv.x - uv.y);", "0.0"},
        Context{"ZeroThatMixesANanOut", "c.x = mix(uv.y, sqrt(uv.x - 0.5), $);", "0.0"},
        Context{"OneThatMixesANanOut", "c.x = mix(sqrt(uv.x - 0.5), uv.y, $);", "1.0"},
        Context{"ZeroThatIsDivided", "c.x += $ / max(uv.x - 0.5, 0.0);", "0.0"},
        Context{"ZeroThatSwitchesAnInfinityOff", "c.x += $ * (uv.y / max(uv.x - 0.5, 0.0));", "0.0"},
        Context{"ZeroAsAnExponent", "c.x = pow(max(uv.x - 0.5, 0.0), $);", "0.0"},
        Context{"ZeroInADotWithADirection", "c.x = dot(normalize(uv), vec2($, 0.5));", "0.0"},
        Context{"FactorOfAHash", "c.x = fract(sin(uv.x) * $);", "43758.5", "43758.6"},
        Context{"SeedOfAHash", "c.x = fract(sin(dot(uv, vec2($, 78.233))) * 43758.5);"},
        Context{"ArgumentOfAHashFunction", "c.x = hash(uv.x + $);", "0.3", "0.7",
                "float hash(float n) { return fract(sin(n) * 43758.5); }"},
        Context{"GlobalThatAHashReads", "seed = uv.x * $; c.x = hash();", "0.3", "0.7",
                "float seed; float hash() { return fract(sin(seed) * 43758.5); }"},
        Context{
            "WhatALaterIterationHashes",
            "float n = uv.x; for (int i = 0; i < 3; ++i) { c.x += fract(sin(n) * 43758.5); n = uv.y * $; }"},
        Context{"WhatIsStoredBeforeABreakAndThenHashed",
                "float n; while (true) { n = uv.y * $; if (uv.x > c.y) break; n = uv.x; c.y -= uv.y; }"
                "c.x = fract(sin(n) * 43758.5);"},
        Context{"InputOfAHashWithoutASine",
                "vec2 p = fract(uv * 0.1031); p += dot(p, p.yx + $); c.x = fract(p.x * p.y);"},
        Context{"InputOfAHashOfBits", "c.x = float(floatBitsToUint(uv.x * uv.y * $) * 747796405u);"},
        Context{"InputOfAHugeFactor", "c.x = sin(sin(uv.x * $) * 1e7);"},
        Context{"InputOfATinyDivisor", "c.x = (sin(uv.x * $ + 1e-6) - sin(uv.y)) / 1e-6;"},
        Context{"DivisorBeforeAJump", "c.x = floor(uv.x / $);"},
        Context{"OneOfTwoFactorsBeforeAJump", "c.x = step(0.5, uv.x * $ * 1.7);"},
        Context{"ExpressionThatTheDriverFoldsBeforeAJump", "float a = $; c.x = step(sin(a), uv.x);"},
        Context{"ThresholdOfASumWithAConstant", "c.x = step($, uv.x + 0.1);"},
        Context{"ModestFactorOfAHash", "c.x = fract(sin(uv.x) * $);", "43.1", "43.2"},
        Context{"FactorThatMergesWithAnotherTermBeforeAJump", "c.x = floor(uv.x * $ + uv.y + uv.x);"},
        Context{"FactorOfASumThatIsScaledBeforeAJump", "c.x = floor((uv.x * $ + uv.y) * 1.7);"},
        Context{"FactorOfASumInALoopBeforeAJump",
                "for (int i = 0; i < 2; ++i) c.x += uv[i] * $; c.x = floor(c.x);"},
        Context{"WhatTheFirstIterationFoldsBeforeAJump",
                "float w = $; for (int i = 0; i < 3; ++i) w = abs(w) / uv.x; c.x = floor(w);"},
        Context{"FactorOfOneBeforeAJump", "c.x = floor(uv.x * $);", "1.0", "1.5"},
        Context{"FactorThatFoldsWithAnotherBeforeAJump",
                "float x = uv.x / 121.0; c.x = fract(x); c.y = x * $;"},
        Context{"DuplicateOfAValueBeforeAJump", "c.x = fract(uv.x * 0.3 + uv.y); c.y = uv.x * $;"},
        Context{"CoordinateOfALookupThatSteersAnother", "c = texture(s, texture(s, uv / $).xy);", "0.3",
                "0.7", with_sampler},
        Context{"ParameterOfAChaoticLoop",
                "for (int i = 0; i < 40; ++i) c.xy = abs(c.xy) / dot(c.xy, c.xy) - $;"}),
    name_of_context);

class IsLifted : public testing::TestWithParam<Context> {};

TEST_P(IsLifted, SoTheOldTwinDrawsTheEdit) {
  const Lifted before = GetParam().with(GetParam().before);
  const Lifted after = GetParam().with(GetParam().after);
  ASSERT_EQ(before.twin.words(), after.twin.words());
  EXPECT_NE(before.numbers, after.numbers);
  expect_same_picture(before.twin, after.numbers, after.plain);
}

INSTANTIATE_TEST_SUITE_P(
    Numbers, IsLifted,
    testing::Values(
        Context{"Integer", "c.x = float(int(gl_FragCoord.x) * $);", "2", "-3"},
        Context{"Unsigned", "c.x = float(uint(gl_FragCoord.x) & $);", "1u", "6u"},
        Context{"Boolean", "if (on) c.x = uv.y;", "true", "false", "const bool on = $;"},
        Context{"Mode", "int mode = $; if (mode == 1) c.x = uv.y;", "1", "2"},
        Context{"FloatThatSteers", "float mode = $; if (mode > 0.5) c.x = uv.y;"},
        Context{"OffsetOfAnIndexThatVaries", "c.x = c[(int(gl_FragCoord.x) + $) & 3];", "1", "2"},
        Context{"FractionalExponent", "c.x = pow(uv.x, $);"},
        Context{"WholeExponentOfABaseThatIsNeverNegative", "c.x = pow(max(uv.x, 0.0), $);", "2.0", "3.0"},
        Context{"Threshold", "c.x = step($, uv.x * uv.y);"},
        Context{"LoneFactorBeforeAJump", "c.x = floor(uv.x * $);", "5.0", "7.0"},
        Context{"LoneTermBeforeAJump", "c.x = step(0.25, length(uv - $));"},
        Context{"FactorOfATermBeforeAJump", "c.x = floor(3.0 * uv.y + sin(uv.x * $ + uv.y));"},
        Context{"FactorAfterAJump", "c.x = floor(uv.x * 5.0) * $;"},
        Context{"VariableThatWasHashedEarlier",
                "float n = uv.x; c.x = fract(sin(n) * 43758.5); n = n * $; c.y = n;"},
        Context{"OtherComponentOfAVectorThatIsRounded",
                "vec2 p = uv / vec2(0.37, $); c.xy = vec2(floor(p.x), p.y);"},
        Context{"OtherCallOfAFunctionThatIsRounded", "c.xy = vec2(floor(over(uv.x, 0.37)), over(uv.y, $));",
                "0.3", "0.7", "float over(float x, float k) { return x / k; }"},
        Context{"TermOfASumInALoop", "for (int i = 0; i < 4; ++i) c.x += sin(uv.x * float(i) * $);"}),
    name_of_context);

TEST(Numbers, WhatPlacesAVertexStaysConstant) {
  const auto twin = [](const char* place, const char* shade) {
    return Lifted(module_of("a.vert",
                            fmt::format("layout(location = 0) in vec4 p; layout(location = 0) out float s;"
                                        "void main() {{ gl_Position = p / {}; s = p.x / {}; }}",
                                        place, shade)))
        .twin.words();
  };
  EXPECT_NE(twin("0.3", "0.9"), twin("0.7", "0.9"));
  EXPECT_EQ(twin("0.3", "0.9"), twin("0.3", "0.8"));
}

TEST(Numbers, InitializersBecomeStores) {
  const auto with = [](const char* global, const char* local) {
    return Lifted(must(spirv::parse(assemble(fmt::format(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" %out
      OpExecutionMode %main OriginUpperLeft
      OpDecorate %out Location 0
      %void = OpTypeVoid  %signature = OpTypeFunction %void
      %float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4
      %to_out = OpTypePointer Output %vec4  %to_global = OpTypePointer Private %float
      %to_local = OpTypePointer Function %float
      %a = OpConstant %float {}  %b = OpConstant %float {}
      %out = OpVariable %to_out Output  %global = OpVariable %to_global Private %a
      %main = OpFunction %void None %signature  %entry = OpLabel
      %local = OpVariable %to_local Function %b
      %x = OpLoad %float %global  %y = OpLoad %float %local
      %colour = OpCompositeConstruct %vec4 %x %y %x %y
      OpStore %out %colour  OpReturn  OpFunctionEnd)",
                                                         global, local),
                                             {1, 0}))));
  };
  const Lifted after = with("0.75", "2");
  expect_same_picture(with("0.25", "0.5").twin, after.numbers, after.plain);
}

TEST(Numbers, PreloadedNumbersDrawTheSame) {
  Lifted lifted = lift("void main() { c = vec4(uv * 0.3, int(gl_FragCoord.x) * 3, 0.7); }");
  instrument::preload_numbers(lifted.twin, 0);
  expect_same_picture(lifted.twin, lifted.numbers, lifted.plain);
}

TEST(Numbers, CallsThatMultiplyWithoutEndGetNoTwin) {
  std::string code = "void f0() { c += 0.5; }";
  for (int i = 1; i < 30; ++i) code += fmt::format("void f{0}() {{ f{1}(); f{1}(); }}", i, i - 1);
  const spirv::Module module = module_of("a.frag", varyings + code + "void main() { f29(); }");
  EXPECT_EQ(instrument::plan_lifts(spirv::Index(module)).error().front().code, codes::instrument_unsupported);
}

TEST(Numbers, OptimizedCodeWithPhisIsLifted) {
  const Lifted lifted =
      lift("void main() { float s = 0.5; for (int i = 0; i < int(uv.x * 4.0); ++i) s *= 1.5; c = vec4(s); }",
           {.optimize = true});
  EXPECT_GE(lifted.numbers.size(), 3);
  expect_same_picture(lifted.twin, lifted.numbers, lifted.plain);
}

TEST(Numbers, TwinsAreLegalOnEveryVulkanVersion) {
  for (std::uint8_t minor = 0; minor <= 3; ++minor) {
    const Lifted lifted = lift(
        "const float table[3] = float[](1.0, 2.0, 3.0); void main() { c = vec4(table[int(uv.x)] * 0.5); }",
        {.target = {.vulkan = {1, minor}}});
    EXPECT_FALSE(lifted.numbers.empty());
  }
}

TEST(Numbers, PastTheBuffersSizeLiteralsStayConstant) {
  std::string code = "void main() { c = uv.xyxy;";
  for (std::uint32_t i = 0; i < instrument::max_numbers / 4 + 10; ++i) code += "c += vec4(0.5);";
  EXPECT_EQ(lift(code + "}").numbers.size(), instrument::max_numbers);
}

}  // namespace
}  // namespace kiln::test
