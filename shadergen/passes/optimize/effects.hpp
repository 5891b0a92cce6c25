// What passes may do with an instruction. Whatever is not listed here has side effects.
#pragma once

#include <optional>

#include "shadergen/passes/optimize/function.hpp"

namespace kiln::ssa {

/// Each allows less than the one before.
enum class Effect : std::uint8_t {
  /// Its result depends on its operands alone, so an equal instruction that dominates it may stand for it.
  none,
  /// It also depends on which neighbouring invocations take part, as a derivative does.
  reads_neighbours,
  /// It may go if its result is unused.
  reads_memory,
  side_effect,
};

[[nodiscard]] Effect effect_of(const Function& function, const Node& node);

/// Nothing unless the node calls GLSL.std.450. Its arguments are then its operands from the third on.
[[nodiscard]] inline std::optional<spirv::GlslStd450> glsl_op(const Globals& globals, const Node& node) {
  if (node.op != Op::ExtInst || node[0] != globals.glsl_set) return std::nullopt;
  return static_cast<spirv::GlslStd450>(node[1]);
}

/// Whether each component of the result comes from the same component of the operands, and no value of
/// theirs can do harm, as a zero can in an integer division.
[[nodiscard]] bool is_componentwise(const Globals& globals, const Node& node);

constexpr bool is_access_chain(Op op) { return op == Op::AccessChain || op == Op::InBoundsAccessChain; }

/// Whether it is a load or a store that asks for nothing but an alignment or a cache hint.
[[nodiscard]] bool is_ordinary_access(const Node& node);

/// The variable that a pointer leads into, or 0 if that cannot be told.
[[nodiscard]] Id variable_of(const Function& function, Id pointer);

[[nodiscard]] inline spirv::StorageClass storage_of(const Function& function, Id pointer) {
  return static_cast<spirv::StorageClass>(function[function[pointer].type][0]);
}

}  // namespace kiln::ssa
