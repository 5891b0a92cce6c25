// Computes one operation on constant scalars. It needs no module, so any pass may use it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "shadergen/spirv/instruction.hpp"

namespace kiln::spirv {

enum class ScalarKind : std::uint8_t { boolean, integer, floating };

struct ScalarType {
  ScalarKind kind = ScalarKind::boolean;
  /// 32 or 64 for a number.
  std::uint32_t width = 1;
};

struct Scalar {
  ScalarType type;
  /// Those above the width are 0.
  std::uint64_t bits = 0;
};

/// The result's bits, or nothing unless they are beyond dispute. So there is none for an undefined result,
/// for most sines and powers, whose last bits hashes depend on, or where a float is subnormal,
/// infinite or NaN. Floats round to the nearest.
[[nodiscard]] std::optional<std::uint64_t> evaluate(Op op, ScalarType result,
                                                    std::span<const Scalar> operands);
[[nodiscard]] std::optional<std::uint64_t> evaluate(GlslStd450 op, ScalarType result,
                                                    std::span<const Scalar> operands);

}  // namespace kiln::spirv
