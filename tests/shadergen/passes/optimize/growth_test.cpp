// The output grows no faster than the input, whatever its shape. Each test doubles one dimension.
#include <functional>

#include "tests/shadergen/passes/optimize/execution.hpp"

namespace kiln::test {
namespace {

/// `text` for each number from 1 to `times`, with that in place of `#` and the one before in place of `@`.
std::string repeated(int times, std::string_view text) {
  std::string all;
  for (int number = 1; number <= times; ++number) {
    for (const char letter : text) {
      all += letter == '#' || letter == '@' ? std::to_string(number - (letter == '@' ? 1 : 0))
                                            : std::string(1, letter);
    }
    all += '\n';
  }
  return all;
}

std::string shader(const std::string& declarations, const std::string& body) {
  return "#version 450\n#extension GL_EXT_control_flow_attributes : require\n"
         "layout(binding = 0) buffer Words { uint words[]; };\n" +
         declarations + "void main() { uint s = words[0];\n" + body + "words[0] = s; }";
}

/// Returns the larger module.
Module expect_linear(int size, const std::function<std::string(int)>& source) {
  const Module small = optimized("a.comp", source(size));
  Module large = optimized("a.comp", source(2 * size));
  EXPECT_LT(large.size(), small.size() * 5 / 2);
  return large;
}

TEST(Growth, ManyFunctions) {
  expect_linear(100, [](int n) {
    return shader(repeated(n, "uint f#(uint s) { if (s < #u) return s; return s / #u + 7u; }"),
                  repeated(n, "s = f#(s);"));
  });
}

TEST(Growth, ADeepChainOfCallsIsInlinedWhole) {
  const Module module = expect_linear(300, [](int n) {
    return shader("uint f0(uint s) { return s; }" + repeated(n, "uint f#(uint s) { return f@(s * s) + #u; }"),
                  "s = f" + std::to_string(n) + "(s);");
  });
  EXPECT_EQ(count(module, spirv::Op::Function), 1);
}

TEST(Growth, ADeepChainOfGuardedCallsIsNotNestedWhole) {
  const Module module = expect_linear(100, [](int n) {
    return shader("uint f0(uint s) { return s; }" +
                      repeated(n, "uint f#(uint s) { if (s > #u) s = f@(s / 3u); return s; }"),
                  "s = f" + std::to_string(n) + "(s);");
  });
  EXPECT_GT(count(module, spirv::Op::Function), 1);
}

TEST(Growth, CallsThatDoubleAtEachLevelStayCalls) {
  const Module module = expect_linear(32, [](int n) {
    return shader(
        "uint f0(uint s) { return s * s + 1u; }" + repeated(n, "uint f#(uint s) { return f@(f@(s)); }"),
        "s = f" + std::to_string(n) + "(s);");
  });
  EXPECT_LT(module.size(), 20'000);
}

TEST(Growth, ManyVariablesMeetManyBreaks) {
  expect_linear(300, [](int n) {
    return shader("", repeated(n, "uint v# = 0u;") + "while (true) {" +
                          repeated(n, "v# += s; if (v# == words[1]) break;") + "}" + repeated(n, "s ^= v#;"));
  });
}

TEST(Growth, DeepNesting) {
  expect_linear(40, [](int n) {
    return shader("", repeated(n, "if (s > #u) { uint v# = s / #u; s += v#;") + repeated(n, "}"));
  });
}

TEST(Growth, CopiesOfALargeArray) {
  expect_linear(300, [](int n) {
    return shader("", "uint a[" + std::to_string(n) + "], b[a.length()];" +
                          repeated(n, "a[@] = s; b = a; s += b[@] * #u;"));
  });
}

TEST(Growth, NestedUnrollingStopsAtABudget) {
  const Module module = optimized(
      "a.comp",
      shader("", repeated(6, "[[unroll]] for (uint i# = 0u; i# < 200u; ++i#)") + "s = s * s + i6;"));
  EXPECT_GT(count(module, spirv::Op::LoopMerge), 0);
  EXPECT_LT(module.size(), 200'000);
}

}  // namespace
}  // namespace kiln::test
