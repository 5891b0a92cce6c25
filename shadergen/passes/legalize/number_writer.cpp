#include "shadergen/passes/legalize/number_writer.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace kiln::passes {

using namespace spirv;

std::optional<NumberType> number_type(const Index& index, Id type) {
  using enum NumberType::Kind;
  constexpr Word max_components = 1024;
  Instruction scalar = index.definition(type);
  Word components = 1;
  if (scalar.op() == Op::TypeVector) {
    components = scalar[3];
    scalar = index.definition(scalar[2]);
  }
  if (components == 0 || components > max_components) return std::nullopt;
  if (scalar.op() == Op::TypeBool) return NumberType{boolean, 32, components};
  if (scalar[2] < 8 || scalar[2] > 64 || !std::has_single_bit(scalar[2])) return std::nullopt;
  if (scalar.op() == Op::TypeInt)
    return NumberType{scalar[3] != 0 ? signed_integer : unsigned_integer, scalar[2], components};
  if (scalar.op() == Op::TypeFloat && scalar.size() == 3) return NumberType{floating, scalar[2], components};
  return std::nullopt;
}

Id NumberWriter::type(NumberType number) {
  using enum NumberType::Kind;
  if (number.components != 1)
    return edit_.type(Op::TypeVector, {type({number.kind, number.bits}), number.components});
  if (number.kind == boolean) return edit_.type(Op::TypeBool, {});
  if (number.kind == floating) return edit_.type(Op::TypeFloat, {number.bits});
  return edit_.type(Op::TypeInt, {number.bits, word(number.kind == signed_integer)});
}

Id NumberWriter::splat(NumberType number, Id scalar) {
  if (number.components == 1) return scalar;
  return operate(Op::CompositeConstruct, number, std::vector<Id>(number.components, scalar));
}

Id NumberWriter::constant(NumberType number, Word bits) {
  return splat(number, edit_.constant(type({number.kind}), bits));
}

Id NumberWriter::convert(Id value, NumberType from, NumberType to) {
  if (from.kind == to.kind) return resize(value, from, to);
  const NumberType wide_from = from.with_bits(std::max(from.bits, 32U));
  const NumberType wide_to = to.with_bits(std::max(to.bits, 32U));
  return resize(change_kind(resize(value, from, wide_from), wide_from, wide_to), wide_to, to);
}

Id NumberWriter::resize(Id value, NumberType from, NumberType to) {
  using enum NumberType::Kind;
  if (from.bits == to.bits) return value;
  if (from.kind == floating) return operate(Op::FConvert, to, value);
  return operate(from.kind == signed_integer ? Op::SConvert : Op::UConvert, to, value);
}

Id NumberWriter::change_kind(Id value, NumberType from, NumberType to) {
  using enum NumberType::Kind;
  if (from.kind == boolean) {
    const NumberType chosen = to.with_bits(32);
    const Id one = constant(chosen, to.kind == floating ? std::bit_cast<Word>(1.0F) : 1);
    const Id zero = constant(chosen, 0);
    return resize(operate(Op::Select, chosen, value, one, zero), chosen, to);
  }
  if (to.kind == boolean)
    return operate(from.kind == floating ? Op::FUnordNotEqual : Op::INotEqual, to, value,
                   edit_.null(type(from)));
  if (from.kind == floating)
    return operate(to.kind == signed_integer ? Op::ConvertFToS : Op::ConvertFToU, to, value);
  if (to.kind == floating)
    return operate(from.kind == signed_integer ? Op::ConvertSToF : Op::ConvertUToF, to, value);
  return operate(Op::Bitcast, to, resize(value, from, from.with_bits(to.bits)));
}

}  // namespace kiln::passes
