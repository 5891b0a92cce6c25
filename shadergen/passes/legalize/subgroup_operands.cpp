// The types of subgroup operations, which older validators do not look at.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* spirv_subgroups = "SPIR-V: Non-Uniform Instructions";
constexpr Rule signed_lane{codes::operand_form, spirv_subgroups, "cast it to unsigned"};
constexpr Rule subgroup_type{codes::operand_invalid, spirv_subgroups};

constexpr bool is_between(Op op, Op first, Op last) { return op >= first && op <= last; }

constexpr bool is_reduction(Op op) {
  return is_between(op, Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor);
}

/// Whether it takes a value from the lane that its next operand picks.
constexpr bool reads_a_lane(Op op) {
  return op == Op::GroupNonUniformBroadcast ||
         is_between(op, Op::GroupNonUniformShuffle, Op::GroupNonUniformShuffleDown) ||
         is_between(op, Op::GroupNonUniformQuadBroadcast, Op::GroupNonUniformQuadSwap);
}

bool suits_reduction(Op op, Instruction scalar) {
  switch (op) {
    case Op::GroupNonUniformFAdd:
    case Op::GroupNonUniformFMul:
    case Op::GroupNonUniformFMin:
    case Op::GroupNonUniformFMax:
      return scalar.op() == Op::TypeFloat;
    case Op::GroupNonUniformUMin:
    case Op::GroupNonUniformUMax:
      return scalar.op() == Op::TypeInt && scalar[3] == 0;
    default:
      return scalar.op() == (op >= Op::GroupNonUniformLogicalAnd ? Op::TypeBool : Op::TypeInt);
  }
}

void check_subgroup_value(Legalizer& legalizer, Instruction operation, Id value) {
  const Index& index = legalizer.index();
  if (index.type_of(value) != operation[1]) {
    legalizer.report(subgroup_type, operation, "{0} gives another type than it takes");
  } else if (is_reduction(operation.op()) &&
             !suits_reduction(operation.op(), index.scalar_of(operation[1]))) {
    legalizer.report(subgroup_type, operation, "{0} cannot work on values of this type");
  }
}

void make_lane_unsigned(Legalizer& legalizer, Instruction operation, std::uint32_t at) {
  const Index& index = legalizer.index();
  const Instruction type = index.definition(index.type_of(operation[at]));
  if (type.op() != Op::TypeInt || type[3] == 0) return;
  legalizer.report(signed_lane, operation, "{0} names a lane, or a number of lanes, by a signed integer");
  Rewriter& edit = legalizer.edit();
  const Id unsigned_type = edit.type(Op::TypeInt, {type[2], 0});
  Id cast = 0;
  if (const std::optional<std::uint64_t> value = index.constant_value(operation[at])) {
    cast = edit.uint_constant(word(*value));
  } else if (is_constant(index.definition(operation[at]).op())) {
    // A specialization constant must stay one, and OpBitcast cannot make one.
    const Id zero = edit.null(unsigned_type);
    cast = edit.new_id();
    edit.append(Section::globals)
        .emit(Op::SpecConstantOp, unsigned_type, cast, Op::IAdd, operation[at], zero);
  } else {
    cast = edit.before(operation).value(Op::Bitcast, unsigned_type, operation[at]);
  }
  edit.set_word(operation, at, cast);
}

}  // namespace

void settle_subgroup_operands(Legalizer& legalizer) {
  for (const Instruction operation : legalizer.module[Section::functions]) {
    const Op op = operation.op();
    if (!is_between(op, Op::GroupNonUniformBroadcast, Op::GroupNonUniformQuadSwap)) continue;
    if (is_reduction(op)) {
      check_subgroup_value(legalizer, operation, operation[5]);
      make_lane_unsigned(legalizer, operation, 6);
    } else if (reads_a_lane(op) || op == Op::GroupNonUniformBroadcastFirst) {
      check_subgroup_value(legalizer, operation, operation[4]);
    }
    if (reads_a_lane(op) || op == Op::GroupNonUniformBallotBitExtract)
      make_lane_unsigned(legalizer, operation, 5);
  }
}

}  // namespace kiln::passes
