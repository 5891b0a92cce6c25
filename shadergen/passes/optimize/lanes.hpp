// Follows the components of vectors: where each comes from, and whether anything reads it.
#pragma once

#include <optional>

#include "shadergen/passes/optimize/function.hpp"

namespace kiln::ssa {

/// Walks through composite instructions stop after this many steps, which keeps a long run of them linear.
inline constexpr int max_trace_steps = 32;

constexpr bool builds_vector(Op op) {
  return op == Op::CompositeInsert || op == Op::CompositeConstruct || op == Op::VectorShuffle;
}

/// 0 unless the value is a vector.
[[nodiscard]] inline std::uint32_t lanes_of(const Function& function, Id value) {
  return function.globals.lanes(function[value].type);
}

/// One component of a vector, or a scalar.
struct Lane {
  static constexpr Word scalar = ~Word{0};
  Id value = 0;
  Word index = scalar;

  [[nodiscard]] bool is_scalar() const { return index == scalar; }
};

/// The same number one instruction earlier, if this one only moves it: through an extract, an insert, a
/// shuffle or a construct, or out of a constant.
[[nodiscard]] std::optional<Lane> step_back(const Function& function, Lane lane);

/// A bit for each component.
using LaneMask = std::uint8_t;
inline constexpr LaneMask all_lanes = 0xF;

/// For each value, the components that have a bearing on some effect. One that is no vector has all or none.
[[nodiscard]] LocalMap<LaneMask> find_live_lanes(const Function& function);

/// What a node reads of the operand at `at`, if these of its own components are live.
[[nodiscard]] LaneMask lanes_read(const Function& function, const Node& node, std::size_t at, LaneMask live);

}  // namespace kiln::ssa
