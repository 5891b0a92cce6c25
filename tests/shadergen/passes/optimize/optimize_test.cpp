#include "shadergen/passes/finish.hpp"
#include "shadergen/passes/optimize/strip.hpp"
#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

const std::string shader_with_calls = R"(#version 450
layout(binding = 0) uniform sampler2D unused;
layout(binding = 1) uniform Look { float gain; int steps; };
layout(location = 0) out vec4 colour;
struct Ray { vec3 from, to; };
float weights[3] = float[](1.0, 2.0, 3.0);
float march(Ray ray) {
  for (int i = 0; i < steps; ++i) {
    if (ray.from.x > gain) return weights[i % 3];
    ray.from += ray.to / 7.0;
  }
  discard;
}
void main() { colour = vec4(march(Ray(gl_FragCoord.xyz, vec3(gain)))); })";

std::string optimized_text(const std::string& expression) {
  const std::string source =
      "#version 450\nlayout(location = 0) in float x;\nlayout(location = 0) out float y;\nvoid main() { y "
      "= " +
      expression + "; }";
  const Shader shader = must(compile_text("a.frag", source, {.optimize = true}));
  EXPECT_TRUE(is_valid(shader.words));
  return text_of(shader.words);
}

TEST(Optimize, MakesTheSameCodeStrippedOrNot) {
  const Shader named = must(compile_text("a.frag", shader_with_calls, {.optimize = true}));
  const Shader stripped = must(compile_text("a.frag", shader_with_calls, {.optimize = true, .strip = true}));
  EXPECT_TRUE(is_valid(stripped.words));
  EXPECT_TRUE(contains(text_of(named.words), "OpName"));
  EXPECT_FALSE(contains(text_of(named.words), "OpFunctionCall"));
  EXPECT_EQ(without_debug_text(named.words), stripped.words);
}

TEST(Optimize, MakesTheSameInstructionsWithLinesOrWithout) {
  const auto opcodes = [](bool debug_lines) {
    const CompileOptions options{.optimize = true, .debug_lines = debug_lines};
    const std::vector<spirv::Word> words =
        without_debug_text(must(compile_text("a.frag", shader_with_calls, options)).words);
    std::vector<spirv::Op> ops;
    for (const spirv::Instruction instruction :
         spirv::Instructions{spirv::Words(words).subspan(spirv::header_words)})
      ops.push_back(instruction.op());
    return ops;
  };
  EXPECT_EQ(opcodes(true), opcodes(false));
}

TEST(Optimize, ReflectsTheBindingsThatItDrops) {
  const Shader shader = must(compile_text("a.frag", shader_with_calls, {.optimize = true}));
  EXPECT_FALSE(contains(text_of(shader.words), "OpTypeImage"));
  EXPECT_EQ(shader.reflection, must(compile_text("a.frag", shader_with_calls)).reflection);
}

TEST(Optimize, LeavesFloatArithmeticAsWritten) {
  for (const auto& [expression, kept] : {std::pair("x / 41.0", "OpFDiv"),
                                         {"(x + 8388608.0) - 8388608.0", "OpFSub"},
                                         {"x * 0.0", "OpFMul"},
                                         {"x * 3.0 * 7.0", "OpConstant %float 7"},
                                         {"x * x + 1.0", "OpFAdd"},
                                         {"mix(x, 2.0, 1.0)", "FMix"}}) {
    EXPECT_TRUE(contains(optimized_text(expression), kept)) << expression;
  }
}

TEST(Optimize, NeitherAddsNorDropsFloatControls) {
  EXPECT_FALSE(contains(optimized_text("x / 41.0"), "SignedZeroInfNanPreserve"));
  const std::vector<spirv::Word> words = snippet(
      "OpCapability SignedZeroInfNanPreserve; OpExecutionMode %main SignedZeroInfNanPreserve 32", {1, 4});
  const Shader shader = must(finish(words, {}, {.optimize = true}));
  EXPECT_TRUE(is_valid(shader.words));
  EXPECT_TRUE(shader.warnings.empty());
}

TEST(Optimize, RefusesAnInvalidModuleWithItsNames) {
  const std::vector<spirv::Word> words =
      snippet(R"(OpName %result "total"; %result = OpFAdd %uint %input %input)", {1, 6});
  const FinishOptions options{.provenance = Provenance::compiled, .optimize = true, .strip = true};
  EXPECT_TRUE(contains(error_of(finish(words, {}, options)).message, "%total"));
}

}  // namespace
}  // namespace kiln::test
