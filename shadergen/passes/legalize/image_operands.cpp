// Coordinates, levels, gradients and offsets have 32 bits. glslang passes on narrower ones as they are.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule narrow_image_operand{codes::operand_form, "SPIR-V: Image Instructions", "widen it to 32 bits"};

bool is_narrow_number(Instruction type) {
  return (type.op() == Op::TypeInt || type.op() == Op::TypeFloat) && type[2] < 32;
}

void widen_image_operand(Legalizer& legalizer, Instruction user, std::uint32_t at) {
  const Instruction type = legalizer.index().definition(legalizer.index().type_of(user[at]));
  const Instruction scalar = legalizer.index().scalar_of(type[1]);
  if (!is_narrow_number(scalar)) return;
  legalizer.report(narrow_image_operand, user, "{0} has an operand of {1} bits", scalar[2]);
  Rewriter& edit = legalizer.edit();
  const bool is_float = scalar.op() == Op::TypeFloat;
  Id wide = is_float ? edit.type(Op::TypeFloat, {32}) : edit.type(Op::TypeInt, {32, scalar[3]});
  if (type.op() == Op::TypeVector) wide = edit.type(Op::TypeVector, {wide, type[3]});
  const Op conversion = is_float ? Op::FConvert : scalar[3] != 0 ? Op::SConvert : Op::UConvert;
  edit.set_word(user, at, edit.before(user).value(conversion, wide, user[at]));
}

}  // namespace

void widen_image_operands(Legalizer& legalizer) {
  bool has_narrow_numbers = false;
  for (const Instruction global : legalizer.module[Section::globals])
    has_narrow_numbers |= is_narrow_number(global);
  if (!has_narrow_numbers) return;
  for (const Instruction user : legalizer.module[Section::functions]) {
    const OpInfo* info = find_op(user.op());
    if (info == nullptr || info->op_class != OpClass::Image) continue;
    legalizer.index().for_each_id(user, [&](std::uint32_t at) {
      const bool is_texel = user.op() == Op::ImageWrite && at == 3;
      if (at > info->first_operand() && !is_texel) widen_image_operand(legalizer, user, at);
    });
  }
}

}  // namespace kiln::passes
