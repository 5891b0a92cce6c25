// Seeded compute shaders, each written both through the emitter and as GLSL.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <kiln/result.hpp>
#include <kiln/target.hpp>

namespace kiln::test {

/// One workgroup of this many reads a uvec4 each from binding 0. Each writes a hash of its integer results to
/// binding 1, and a running mean of its inexact results, within ±1, to binding 2.
inline constexpr std::uint32_t random_program_invocations = 64;

struct RandomProgram {
  Result<std::vector<std::uint32_t>> words;
  std::string glsl;
};

/// It always ends, and does nothing undefined. Floats that are compared or become integers are multiples of
/// 1/16 within ±64, so no driver's rounding can change the hash or the path taken.
RandomProgram random_program(std::uint32_t seed, const Target& target);

}  // namespace kiln::test
