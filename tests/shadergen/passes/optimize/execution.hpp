// Compiles a shader with and without -O, and holds the one to the other.
#pragma once

#include <algorithm>

#include "shadergen/spirv/module.hpp"
#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {

using Module = std::vector<std::uint32_t>;

/// Fails the test if the optimizer gives up.
inline Module optimized(const std::string& name, const std::string& source, CompileOptions options = {}) {
  options.optimize = true;
  const Shader shader = must(compile_text(name, source, options));
  EXPECT_TRUE(std::ranges::none_of(shader.warnings, [](const Diagnostic& warning) {
    return warning.code == "not-optimized";
  })) << to_string(shader.warnings);
  return shader.words;
}

inline std::size_t count(const Module& module, spirv::Op op) {
  std::size_t found = 0;
  for (const spirv::Instruction instruction : spirv::instructions_of(module))
    found += instruction.op() == op ? 1U : 0U;
  return found;
}

/// What one workgroup leaves in a buffer at binding 0 that starts as `words`.
inline std::vector<std::uint32_t> results_of(const Module& module, const std::vector<std::uint32_t>& words) {
  return from_bytes<std::uint32_t>(run_compute(module, {.resources = {{.bytes = to_bytes(words)}}}).front());
}

}  // namespace kiln::test
