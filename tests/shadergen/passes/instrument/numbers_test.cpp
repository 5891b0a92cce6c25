#include "shadergen/passes/instrument/numbers.hpp"

#include <random>

#include <fmt/args.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/shadergen/passes/instrument/source.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/modules.hpp"

namespace kiln::test {
namespace {

struct Lifted {
  spirv::Module plain;
  spirv::Module twin;
  std::vector<std::uint32_t> numbers;
};

Lifted lift(const std::string& code, const CompileOptions& options = {}) {
  Lifted lifted{module_of(
      "a.frag", "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 c;\n" + code, options)};
  lifted.twin = must(instrument::lift_numbers(lifted.plain, 0, lifted.numbers));
  EXPECT_TRUE(is_valid(finished(lifted.twin, options.target), options.target));
  return lifted;
}

bool same_twin(const std::string& one, const std::string& other) {
  return lift("void main() {" + one + "}").twin.words() == lift("void main() {" + other + "}").twin.words();
}

void expect_twin_draws_as_plain(const spirv::Module& twin, const Lifted& edit) {
  std::vector<std::uint32_t> numbers = edit.numbers;
  numbers.resize(instrument::max_numbers);
  const std::vector<float> expected = run_fragment(edit.plain.words(), {.size = {4, 4}});
  const std::vector<float> actual =
      run_fragment(finished(twin), {.resources = {{.bytes = to_bytes(numbers)}}, .size = {4, 4}});
  for (std::size_t i = 0; i < expected.size(); ++i)
    ASSERT_NEAR(actual[i], expected[i], 1e-4 * (1 + std::abs(expected[i])));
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
    if (i % 10 == 0) expect_twin_draws_as_plain(first.twin, next);
  }
}

TEST(Numbers, NamesCommentsAndLinesDoNotChangeTheTwin) {
  EXPECT_TRUE(
      same_twin("float a = uv.x * 2.0; c = vec4(a);", "\n// why\nfloat b =\n uv.x * 3.0; c = vec4(b);"));
}

TEST(Numbers, AnyOtherEditChangesTheTwin) {
  EXPECT_FALSE(same_twin("c = vec4(uv.x + 2.0);", "c = vec4(uv.x * 2.0);"));
  EXPECT_FALSE(same_twin("c = vec4(uv.x + 2.0);", "c = vec4(uv.y + 2.0);"));
  EXPECT_FALSE(same_twin("c = vec4(int(uv.x) + 2);", "c = vec4(int(uv.x) + 3);"));
  EXPECT_FALSE(same_twin("c = vec4(double(uv.x) + 2.0lf);", "c = vec4(double(uv.x) + 3.0lf);"));
}

TEST(Numbers, OnlyWholeExponentsStayConstant) {
  EXPECT_FALSE(same_twin("c = vec4(pow(uv.x, 2.0));", "c = vec4(pow(uv.x, 3.0));"));
  EXPECT_TRUE(same_twin("c = vec4(pow(uv.x, 2.2));", "c = vec4(pow(uv.x, 0.45));"));
  EXPECT_TRUE(same_twin("c = vec4(pow(2.0, uv.x));", "c = vec4(pow(3.0, uv.x));"));
  EXPECT_TRUE(same_twin("c.xy = pow(uv, vec2(2.0, 0.5));", "c.xy = pow(uv, vec2(2.0, 0.7));"));
}

TEST(Numbers, OptimizedCodeWithPhisIsLifted) {
  const Lifted lifted =
      lift("void main() { float s = 0.5; for (int i = 0; i < int(uv.x * 4.0); ++i) s *= 1.5; c = vec4(s); }",
           {.optimize = true});
  EXPECT_EQ(lifted.numbers.size(), 3);
  expect_twin_draws_as_plain(lifted.twin, lifted);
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
