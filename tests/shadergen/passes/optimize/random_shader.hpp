// Compute shaders that mix all of GLSL's control flow and kinds of variable.
#pragma once

#include <cstdint>
#include <string>

namespace kiln::test {

inline constexpr std::uint32_t random_shader_invocations = 8;
inline constexpr std::uint32_t random_shader_words = 16 * random_shader_invocations;

/// The same text for a seed on every platform. The shader has no undefined behaviour, and its floats are
/// small whole numbers, so its results are exact. It reads and writes `uint words[random_shader_words]` at
/// binding 0.
std::string random_shader(std::uint32_t seed);

}  // namespace kiln::test
