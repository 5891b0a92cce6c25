#include <bit>

#include "shadergen/passes/optimize/fold.hpp"

namespace kiln::ssa {
namespace {

/// A constant scalar, or the one value that all of a constant vector's components have.
std::optional<spirv::Scalar> uniform_value(Globals& globals, Id id) {
  if (!globals.is_constant(id)) return std::nullopt;
  const std::uint32_t lanes = globals.lanes(globals[id].type);
  if (lanes == 0) return globals.scalar(id);
  const Id first = globals.constant_part(id, 0);
  for (Word index = 1; index < lanes; ++index) {
    if (globals.constant_part(id, index) != first) return std::nullopt;
  }
  return globals.scalar(first);
}

/// What a constant operand does to the other.
enum class Role : std::uint8_t { none, neutral, absorbing };

Role role_in_integers(Op op, spirv::Scalar constant, bool is_right) {
  const bool is_zero = constant.bits == 0;
  const bool is_full = std::popcount(constant.bits) == static_cast<int>(constant.type.width);
  const auto role = [](bool neutral, bool absorbing) {
    if (neutral) return Role::neutral;
    return absorbing ? Role::absorbing : Role::none;
  };
  switch (op) {
    case Op::IAdd:
    case Op::BitwiseXor:
    case Op::LogicalNotEqual:
      return role(is_zero, false);
    case Op::ISub:
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
      return role(is_zero && is_right, false);
    case Op::IMul:
      return role(constant.bits == 1, is_zero);
    case Op::UDiv:
    case Op::SDiv:
      return role(constant.bits == 1 && is_right, false);
    case Op::BitwiseAnd:
    case Op::LogicalAnd:
      return role(is_full, is_zero);
    case Op::BitwiseOr:
    case Op::LogicalOr:
      return role(is_zero, is_full);
    case Op::LogicalEqual:
      return role(is_full, false);
    default:
      return Role::none;
  }
}

/// `x + 0.0` is not among these, since it turns -0 into 0. Nor is `x * 0.0`.
Role role_in_floats(Op op, spirv::Scalar constant, bool is_right) {
  const std::uint64_t one =
      constant.type.width == 32 ? std::bit_cast<Word>(1.0F) : std::bit_cast<std::uint64_t>(1.0);
  const bool scales = op == Op::FDiv || op == Op::VectorTimesScalar || op == Op::MatrixTimesScalar;
  const bool is_neutral = (constant.bits == one && (op == Op::FMul || (scales && is_right))) ||
                          (constant.bits == 0 && op == Op::FSub && is_right);
  return is_neutral ? Role::neutral : Role::none;
}

Id fold_binary(Globals& globals, const Node& node) {
  for (const bool is_right : {true, false}) {
    const Id operand = node[is_right ? 1 : 0];
    const std::optional<spirv::Scalar> constant = uniform_value(globals, operand);
    if (!constant) continue;
    const bool is_float = constant->type.kind == spirv::ScalarKind::floating;
    if (is_float && (globals.has_float_controls || globals.has_trait(node, arithmetic_hint))) continue;
    const Role role = (is_float ? role_in_floats : role_in_integers)(node.op, *constant, is_right);
    if (role != Role::none) return role == Role::absorbing ? operand : node[is_right ? 0 : 1];
  }
  return 0;
}

Id fold_select(Function& function, Node& select) {
  Globals& globals = function.globals;
  if (select[1] == select[2]) return select[1];
  if (const std::optional<spirv::Scalar> condition = uniform_value(globals, select[0]))
    return select[condition->bits != 0 ? 1 : 2];
  if (function[select[0]].type != select.type) return 0;
  // A choice between booleans is `&&` or `||`, for which glslang often branches.
  const std::optional<spirv::Scalar> if_true = uniform_value(globals, select[1]);
  const std::optional<spirv::Scalar> if_false = uniform_value(globals, select[2]);
  const Node& condition = function[select[0]];
  if (select[2] == select[0] || (if_false && if_false->bits == 0)) {
    function.rewrite(select, Op::LogicalAnd, std::array{select[0], select[1]});
  } else if (select[1] == select[0] || (if_true && if_true->bits != 0)) {
    function.rewrite(select, Op::LogicalOr, std::array{select[0], select[2]});
  } else if (condition.op == Op::LogicalNot && condition[0] == select[2]) {
    function.rewrite(select, Op::LogicalOr, std::array{select[2], select[1]});
  }
  return select.op == Op::Select ? 0 : fold_binary(globals, select);
}

}  // namespace

Id fold_identities(Function& function, Node& node) {
  switch (node.op) {
    case Op::CopyObject:
      return node[0];
    case Op::Select:
      return fold_select(function, node);
    case Op::LogicalNot:
    case Op::Not:
    case Op::SNegate:
    case Op::Bitcast:
    case Op::CopyLogical: {
      const Node& inner = function[node[0]];
      if (inner.op == node.op && !function.globals.is_pinned(inner)) return inner[0];
      return node.op == Op::Bitcast ? node[0] : 0;
    }
    default:
      return node.operands.size() == 2 && !node.is_literal(1) ? fold_binary(function.globals, node) : 0;
  }
}

}  // namespace kiln::ssa
