// Decides which of a module's numbers its twin loads from memory.
#pragma once

#include <cstdint>
#include <vector>

#include "shadergen/spirv/index.hpp"

namespace kiln::instrument {

/// In one module. They fill the smallest uniform buffer range that Vulkan guarantees.
inline constexpr std::uint32_t max_numbers = 4096;

/// What the twin does with one number.
struct Lift {
  /// Each is a set of floats that the number must keep out of, as it would then have to stay constant.
  enum Limit : std::uint8_t {
    /// A driver multiplies a whole exponent out, which gives a negative base a result other than NaN.
    not_whole = 1,
    /// It keeps such a base from being negative.
    not_negative = 2,
    /// A driver drops an operation with these, or turns it into another, and then fuses differently.
    not_zero = 4,
    not_one_or_two = 8,
    /// A huge factor or a tiny divisor magnifies the last bit of the other operand.
    not_huge = 16,
    not_tiny = 32,
  };

  bool is_lifted = false;
  /// Some branch depends on it, and on nothing but numbers.
  bool steers = false;
  std::uint8_t limits = 0;

  [[nodiscard]] bool admits(spirv::Word bits) const;
};

/// One for each of `numbers_of` the module. The lifted ones take the buffer's words in order.
using LiftPlan = std::vector<Lift>;

/// A number stays constant if Vulkan requires that, if the twin would be much slower, or if it could draw
/// another picture. Fails with "instrument-unsupported" if the module is too large to tell.
[[nodiscard]] Result<LiftPlan> plan_lifts(const spirv::Index& index);

}  // namespace kiln::instrument
