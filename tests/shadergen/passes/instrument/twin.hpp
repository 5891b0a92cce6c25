#pragma once

#include <gtest/gtest.h>

#include "shadergen/passes/instrument/canonical.hpp"
#include "shadergen/passes/instrument/numbers.hpp"
#include "tests/shadergen/passes/instrument/source.hpp"
#include "tests/support/gpu.hpp"

namespace kiln::test {

struct Lifted {
  explicit Lifted(spirv::Module module, const Target& target = {})
      : plain(module), plan(must(instrument::plan_lifts(spirv::Index(plain)))) {
    numbers = instrument::lift_numbers(module, plan, 0);
    twin = must(instrument::canonical(module));
    EXPECT_TRUE(is_valid(finished(twin, target), target));
  }

  spirv::Module plain;
  instrument::LiftPlan plan;
  spirv::Module twin;
  std::vector<std::uint32_t> numbers;
};

/// What every fragment shader of these tests starts with.
inline const std::string varyings = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 c;\n";

/// Runs both on the device.
inline void expect_same_picture(const spirv::Module& twin, std::vector<std::uint32_t> numbers,
                                const spirv::Module& plain) {
  numbers.resize(instrument::max_numbers);
  const std::vector<float> expected = run_fragment(plain.words(), {.size = {8, 8}});
  const std::vector<float> actual =
      run_fragment(finished(twin), {.resources = {{.bytes = to_bytes(numbers)}}, .size = {8, 8}});
  for (std::size_t i = 0; i < expected.size(); ++i)
    ASSERT_NEAR(actual[i], expected[i], 1e-4 * (1 + std::abs(expected[i])));
}

}  // namespace kiln::test
