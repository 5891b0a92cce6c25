// IEEE half-precision floats, as the low 16 bits of an integer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace kiln {

/// Rounds once, to the nearest, with ties to even.
[[nodiscard]] inline std::uint64_t to_float16(double value) {
  const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | 0x7E00;
  if (std::abs(value) >= 65520) return sign | 0x7C00;
  const int exponent = std::max(std::ilogb(value), -14);
  // The significand's leading 1 adds to the exponent field, as does a carry out of it.
  const auto significand =
      static_cast<std::uint64_t>(std::nearbyint(std::ldexp(std::abs(value), 10 - exponent)));
  return sign | ((static_cast<std::uint64_t>(exponent + 14) << 10) + significand);
}

[[nodiscard]] inline double from_float16(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 0x1F);
  const auto fraction = static_cast<double>(bits & 0x3FF);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 0x1F) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

}  // namespace kiln
