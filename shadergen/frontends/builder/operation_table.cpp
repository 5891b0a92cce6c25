#include "shadergen/frontends/builder/operation_table.hpp"

#include <cstddef>
#include <iterator>

namespace kiln::emit {
namespace {

using S = spirv::Op;
using G = spirv::GlslStd450;

constexpr Opcodes integers(Opcode opcode) { return {{}, opcode, opcode}; }
constexpr Opcodes numbers(Opcode real, Opcode integer) { return {real, integer, integer}; }

constexpr Operation packing(Op op, const char* name, G opcode, Type from, Type to) {
  return {op, name, 1, Signature::fixed, {opcode}, any_width, from, to};
}

constexpr Operation interpolation(Op op, const char* name, std::uint8_t arity, G opcode) {
  return {op, name, arity, Signature::interpolate, {opcode}, only_32};
}

/// One opcode serves every kind of component.
constexpr Operation subgroup(Op op, const char* name, std::uint8_t arity, S opcode, Type from = {},
                             Type to = {}) {
  return {op, name, arity, Signature::subgroup, {opcode}, any_width, from, to};
}

constexpr Operation operations[] = {
    {Op::negate, "negate", 1, Signature::arithmetic, numbers(S::FNegate, S::SNegate)},
    {Op::add, "add", 2, Signature::arithmetic, numbers(S::FAdd, S::IAdd)},
    {Op::subtract, "subtract", 2, Signature::arithmetic, numbers(S::FSub, S::ISub)},
    {Op::multiply, "multiply", 2, Signature::arithmetic, numbers(S::FMul, S::IMul)},
    {Op::divide, "divide", 2, Signature::arithmetic, {S::FDiv, S::SDiv, S::UDiv}},
    {Op::remainder, "remainder", 2, Signature::same, {S::FRem, S::SRem, S::UMod}},
    {Op::mod, "mod", 2, Signature::same, {S::FMod, S::SMod, S::UMod}},
    {Op::add_no_wrap, "add_no_wrap", 2, Signature::no_wrap, integers(S::IAdd)},
    {Op::subtract_no_wrap, "subtract_no_wrap", 2, Signature::no_wrap, integers(S::ISub)},
    {Op::multiply_no_wrap, "multiply_no_wrap", 2, Signature::no_wrap, integers(S::IMul)},
    {Op::add_carry, "add_carry", 2, Signature::second_of_pair, {.unsigned_integer = S::IAddCarry}},
    {Op::subtract_borrow,
     "subtract_borrow",
     2,
     Signature::second_of_pair,
     {.unsigned_integer = S::ISubBorrow}},
    {Op::multiply_high,
     "multiply_high",
     2,
     Signature::second_of_pair,
     {{}, S::SMulExtended, S::UMulExtended}},

    {Op::bit_not, "bit_not", 1, Signature::same, integers(S::Not)},
    {Op::bit_and, "bit_and", 2, Signature::same, integers(S::BitwiseAnd)},
    {Op::bit_or, "bit_or", 2, Signature::same, integers(S::BitwiseOr)},
    {Op::bit_xor, "bit_xor", 2, Signature::same, integers(S::BitwiseXor)},
    {Op::shift_left, "shift_left", 2, Signature::with_integers, integers(S::ShiftLeftLogical)},
    {Op::shift_right,
     "shift_right",
     2,
     Signature::with_integers,
     {{}, S::ShiftRightArithmetic, S::ShiftRightLogical}},
    {Op::bit_count, "bit_count", 1, Signature::to_ints, integers(S::BitCount), only_32},
    {Op::bit_reverse, "bit_reverse", 1, Signature::same, integers(S::BitReverse), only_32},
    {Op::find_lsb, "find_lsb", 1, Signature::to_ints, integers(G::FindILsb), only_32},
    {Op::find_msb, "find_msb", 1, Signature::to_ints, {{}, G::FindSMsb, G::FindUMsb}, only_32},
    {Op::bitfield_extract,
     "bitfield_extract",
     3,
     Signature::bitfield,
     {{}, S::BitFieldSExtract, S::BitFieldUExtract},
     only_32},
    {Op::bitfield_insert, "bitfield_insert", 4, Signature::bitfield, integers(S::BitFieldInsert), only_32},

    {Op::equal, "equal", 2, Signature::to_bools, {S::FOrdEqual, S::IEqual, S::IEqual, S::LogicalEqual}},
    {Op::not_equal,
     "not_equal",
     2,
     Signature::to_bools,
     {S::FUnordNotEqual, S::INotEqual, S::INotEqual, S::LogicalNotEqual}},
    {Op::less, "less", 2, Signature::to_bools, {S::FOrdLessThan, S::SLessThan, S::ULessThan}},
    {Op::less_equal,
     "less_equal",
     2,
     Signature::to_bools,
     {S::FOrdLessThanEqual, S::SLessThanEqual, S::ULessThanEqual}},
    {Op::greater, "greater", 2, Signature::to_bools, {S::FOrdGreaterThan, S::SGreaterThan, S::UGreaterThan}},
    {Op::greater_equal,
     "greater_equal",
     2,
     Signature::to_bools,
     {S::FOrdGreaterThanEqual, S::SGreaterThanEqual, S::UGreaterThanEqual}},
    {Op::is_nan, "is_nan", 1, Signature::to_bools, {S::IsNan}},
    {Op::is_inf, "is_inf", 1, Signature::to_bools, {S::IsInf}},
    {Op::logical_not, "logical_not", 1, Signature::same, {.boolean = S::LogicalNot}},
    {Op::logical_and, "logical_and", 2, Signature::same, {.boolean = S::LogicalAnd}},
    {Op::logical_or, "logical_or", 2, Signature::same, {.boolean = S::LogicalOr}},
    {Op::any, "any", 1, Signature::to_scalar, {.boolean = S::Any}},
    {Op::all, "all", 1, Signature::to_scalar, {.boolean = S::All}},
    {Op::select, "select", 3, Signature::select, {}},

    {Op::abs, "abs", 1, Signature::same, {G::FAbs, G::SAbs}},
    {Op::sign, "sign", 1, Signature::same, {G::FSign, G::SSign}},
    {Op::floor, "floor", 1, Signature::same, {G::Floor}},
    {Op::ceil, "ceil", 1, Signature::same, {G::Ceil}},
    {Op::trunc, "trunc", 1, Signature::same, {G::Trunc}},
    {Op::round, "round", 1, Signature::same, {G::Round}},
    {Op::round_even, "round_even", 1, Signature::same, {G::RoundEven}},
    {Op::fract, "fract", 1, Signature::same, {G::Fract}},
    {Op::min, "min", 2, Signature::same, {G::FMin, G::SMin, G::UMin}},
    {Op::max, "max", 2, Signature::same, {G::FMax, G::SMax, G::UMax}},
    {Op::clamp, "clamp", 3, Signature::same, {G::FClamp, G::SClamp, G::UClamp}},
    {Op::mix, "mix", 3, Signature::same, {G::FMix}},
    {Op::step, "step", 2, Signature::same, {G::Step}},
    {Op::smoothstep, "smoothstep", 3, Signature::same, {G::SmoothStep}},
    {Op::fma, "fma", 3, Signature::same, {G::Fma}},
    {Op::nmin, "nmin", 2, Signature::same, {G::NMin}},
    {Op::nmax, "nmax", 2, Signature::same, {G::NMax}},
    {Op::nclamp, "nclamp", 3, Signature::same, {G::NClamp}},
    {Op::modf_fraction, "modf_fraction", 1, Signature::first_of_pair, {G::ModfStruct}},
    {Op::frexp_significand, "frexp_significand", 1, Signature::first_with_exponent, {G::FrexpStruct}},
    {Op::frexp_exponent, "frexp_exponent", 1, Signature::exponent, {G::FrexpStruct}},
    {Op::ldexp, "ldexp", 2, Signature::with_integers, {G::Ldexp}},
    {Op::radians, "radians", 1, Signature::same, {G::Radians}, up_to_32},
    {Op::degrees, "degrees", 1, Signature::same, {G::Degrees}, up_to_32},
    {Op::sin, "sin", 1, Signature::same, {G::Sin}, up_to_32},
    {Op::cos, "cos", 1, Signature::same, {G::Cos}, up_to_32},
    {Op::tan, "tan", 1, Signature::same, {G::Tan}, up_to_32},
    {Op::asin, "asin", 1, Signature::same, {G::Asin}, up_to_32},
    {Op::acos, "acos", 1, Signature::same, {G::Acos}, up_to_32},
    {Op::atan, "atan", 1, Signature::same, {G::Atan}, up_to_32},
    {Op::atan2, "atan2", 2, Signature::same, {G::Atan2}, up_to_32},
    {Op::sinh, "sinh", 1, Signature::same, {G::Sinh}, up_to_32},
    {Op::cosh, "cosh", 1, Signature::same, {G::Cosh}, up_to_32},
    {Op::tanh, "tanh", 1, Signature::same, {G::Tanh}, up_to_32},
    {Op::asinh, "asinh", 1, Signature::same, {G::Asinh}, up_to_32},
    {Op::acosh, "acosh", 1, Signature::same, {G::Acosh}, up_to_32},
    {Op::atanh, "atanh", 1, Signature::same, {G::Atanh}, up_to_32},
    {Op::pow, "pow", 2, Signature::same, {G::Pow}, up_to_32},
    {Op::exp, "exp", 1, Signature::same, {G::Exp}, up_to_32},
    {Op::log, "log", 1, Signature::same, {G::Log}, up_to_32},
    {Op::exp2, "exp2", 1, Signature::same, {G::Exp2}, up_to_32},
    {Op::log2, "log2", 1, Signature::same, {G::Log2}, up_to_32},
    {Op::sqrt, "sqrt", 1, Signature::same, {G::Sqrt}},
    {Op::inverse_sqrt, "inverse_sqrt", 1, Signature::same, {G::InverseSqrt}},

    {Op::dot, "dot", 2, Signature::to_scalar, {S::Dot}},
    {Op::cross, "cross", 2, Signature::cross, {G::Cross}},
    {Op::length, "length", 1, Signature::to_scalar, {G::Length}},
    {Op::distance, "distance", 2, Signature::to_scalar, {G::Distance}},
    {Op::normalize, "normalize", 1, Signature::same, {G::Normalize}},
    {Op::face_forward, "face_forward", 3, Signature::same, {G::FaceForward}},
    {Op::reflect, "reflect", 2, Signature::same, {G::Reflect}},
    {Op::refract, "refract", 3, Signature::refract, {G::Refract}},
    {Op::transpose, "transpose", 1, Signature::matrix, {S::Transpose}},
    {Op::determinant, "determinant", 1, Signature::matrix, {G::Determinant}},
    {Op::inverse, "inverse", 1, Signature::matrix, {G::MatrixInverse}},
    {Op::outer_product, "outer_product", 2, Signature::matrix, {S::OuterProduct}},

    packing(Op::pack_snorm4x8, "pack_snorm4x8", G::PackSnorm4x8, vec4, uint),
    packing(Op::pack_unorm4x8, "pack_unorm4x8", G::PackUnorm4x8, vec4, uint),
    packing(Op::pack_snorm2x16, "pack_snorm2x16", G::PackSnorm2x16, vec2, uint),
    packing(Op::pack_unorm2x16, "pack_unorm2x16", G::PackUnorm2x16, vec2, uint),
    packing(Op::pack_half2x16, "pack_half2x16", G::PackHalf2x16, vec2, uint),
    packing(Op::pack_double2x32, "pack_double2x32", G::PackDouble2x32, uvec2, real64),
    packing(Op::unpack_snorm4x8, "unpack_snorm4x8", G::UnpackSnorm4x8, uint, vec4),
    packing(Op::unpack_unorm4x8, "unpack_unorm4x8", G::UnpackUnorm4x8, uint, vec4),
    packing(Op::unpack_snorm2x16, "unpack_snorm2x16", G::UnpackSnorm2x16, uint, vec2),
    packing(Op::unpack_unorm2x16, "unpack_unorm2x16", G::UnpackUnorm2x16, uint, vec2),
    packing(Op::unpack_half2x16, "unpack_half2x16", G::UnpackHalf2x16, uint, vec2),
    packing(Op::unpack_double2x32, "unpack_double2x32", G::UnpackDouble2x32, real64, uvec2),

    {Op::dfdx, "dfdx", 1, Signature::derivative, {S::DPdx}, only_32},
    {Op::dfdy, "dfdy", 1, Signature::derivative, {S::DPdy}, only_32},
    {Op::fwidth, "fwidth", 1, Signature::derivative, {S::Fwidth}, only_32},
    {Op::dfdx_fine, "dfdx_fine", 1, Signature::derivative, {S::DPdxFine}, only_32},
    {Op::dfdy_fine, "dfdy_fine", 1, Signature::derivative, {S::DPdyFine}, only_32},
    {Op::fwidth_fine, "fwidth_fine", 1, Signature::derivative, {S::FwidthFine}, only_32},
    {Op::dfdx_coarse, "dfdx_coarse", 1, Signature::derivative, {S::DPdxCoarse}, only_32},
    {Op::dfdy_coarse, "dfdy_coarse", 1, Signature::derivative, {S::DPdyCoarse}, only_32},
    {Op::fwidth_coarse, "fwidth_coarse", 1, Signature::derivative, {S::FwidthCoarse}, only_32},
    interpolation(Op::interpolate_at_centroid, "interpolate_at_centroid", 1, G::InterpolateAtCentroid),
    interpolation(Op::interpolate_at_sample, "interpolate_at_sample", 2, G::InterpolateAtSample),
    interpolation(Op::interpolate_at_offset, "interpolate_at_offset", 2, G::InterpolateAtOffset),
    {Op::non_uniform, "non_uniform", 1, Signature::non_uniform, integers(S::CopyObject), only_32},

    subgroup(Op::subgroup_elect, "subgroup_elect", 0, S::GroupNonUniformElect, {}, truth),
    subgroup(Op::subgroup_all, "subgroup_all", 1, S::GroupNonUniformAll, truth, truth),
    subgroup(Op::subgroup_any, "subgroup_any", 1, S::GroupNonUniformAny, truth, truth),
    subgroup(Op::subgroup_all_equal, "subgroup_all_equal", 1, S::GroupNonUniformAllEqual, {}, truth),
    subgroup(Op::subgroup_ballot, "subgroup_ballot", 1, S::GroupNonUniformBallot, truth, uvec4),
    subgroup(Op::subgroup_inverse_ballot, "subgroup_inverse_ballot", 1, S::GroupNonUniformInverseBallot,
             uvec4, truth),
    subgroup(Op::subgroup_ballot_bit_extract, "subgroup_ballot_bit_extract", 2,
             S::GroupNonUniformBallotBitExtract, uvec4, truth),
    subgroup(Op::subgroup_ballot_find_lsb, "subgroup_ballot_find_lsb", 1, S::GroupNonUniformBallotFindLSB,
             uvec4, uint),
    subgroup(Op::subgroup_ballot_find_msb, "subgroup_ballot_find_msb", 1, S::GroupNonUniformBallotFindMSB,
             uvec4, uint),
    subgroup(Op::subgroup_ballot_bit_count, "subgroup_ballot_bit_count", 1, S::GroupNonUniformBallotBitCount,
             uvec4, uint),
    subgroup(Op::subgroup_ballot_inclusive_bit_count, "subgroup_ballot_inclusive_bit_count", 1,
             S::GroupNonUniformBallotBitCount, uvec4, uint),
    subgroup(Op::subgroup_ballot_exclusive_bit_count, "subgroup_ballot_exclusive_bit_count", 1,
             S::GroupNonUniformBallotBitCount, uvec4, uint),
    subgroup(Op::subgroup_broadcast, "subgroup_broadcast", 2, S::GroupNonUniformBroadcast),
    subgroup(Op::subgroup_broadcast_first, "subgroup_broadcast_first", 1, S::GroupNonUniformBroadcastFirst),
    subgroup(Op::subgroup_shuffle, "subgroup_shuffle", 2, S::GroupNonUniformShuffle),
    subgroup(Op::subgroup_shuffle_xor, "subgroup_shuffle_xor", 2, S::GroupNonUniformShuffleXor),
    subgroup(Op::subgroup_shuffle_up, "subgroup_shuffle_up", 2, S::GroupNonUniformShuffleUp),
    subgroup(Op::subgroup_shuffle_down, "subgroup_shuffle_down", 2, S::GroupNonUniformShuffleDown),
    subgroup(Op::quad_broadcast, "quad_broadcast", 2, S::GroupNonUniformQuadBroadcast),
    subgroup(Op::quad_swap_horizontal, "quad_swap_horizontal", 1, S::GroupNonUniformQuadSwap),
    subgroup(Op::quad_swap_vertical, "quad_swap_vertical", 1, S::GroupNonUniformQuadSwap),
    subgroup(Op::quad_swap_diagonal, "quad_swap_diagonal", 1, S::GroupNonUniformQuadSwap),
};

consteval bool is_in_enumeration_order() {
  for (std::size_t i = 0; i < std::size(operations); ++i) {
    if (operations[i].op != static_cast<Op>(i)) return false;
  }
  return true;
}
static_assert(is_in_enumeration_order());

}  // namespace

const Operation* find_operation(Op op) {
  const auto index = static_cast<std::size_t>(op);
  return index < std::size(operations) ? &operations[index] : nullptr;
}

}  // namespace kiln::emit
