// Where an instrumented module finds its buffers, within the one descriptor set that it is given.
#pragma once

#include <cstdint>

namespace kiln::instrument {

inline constexpr std::uint32_t numbers_binding = 0;
inline constexpr std::uint32_t report_binding = 1;
/// Where `relocate` can put the numbers instead, as a uniform buffer.
inline constexpr std::uint32_t uniform_numbers_binding = 2;

}  // namespace kiln::instrument
