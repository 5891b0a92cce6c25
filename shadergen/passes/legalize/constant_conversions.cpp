// Below 1.4, a specialization constant has SConvert but no UConvert. The two differ only in the bits that
// they add, which a mask clears.
#include <array>

#include "shadergen/passes/legalize/glslang_faults.hpp"
#include "shadergen/passes/legalize/number_writer.hpp"

namespace kiln::passes {
namespace {

constexpr Rule constant_uconvert{codes::conversion_form, "SPIR-V: OpSpecConstantOp",
                                 "use SConvert, and clear the sign's bits"};

/// It is declared in place, since the end of the globals would be too late for its user.
Id low_bits_mask(const Index& index, const Rewriter::Place& place, Id type, NumberType number, Word bits) {
  const std::array<Word, 2> words{~Word{0} >> (32 - bits), 0};
  const Id scalar =
      place.value(Op::Constant, index.scalar_of(type)[1], Words(words).first(number.bits == 64 ? 2 : 1));
  if (number.components == 1) return scalar;
  return place.value(Op::ConstantComposite, type, std::vector<Id>(number.components, scalar));
}

}  // namespace

void lower_constant_conversions(Legalizer& legalizer) {
  if (!legalizer.below(4) || declares(legalizer.module, Extension::AMD_gpu_shader_int16)) return;
  const Index& index = legalizer.index();
  for (const Instruction constant : legalizer.module[Section::globals]) {
    if (constant.op() != Op::SpecConstantOp || constant[3] != word(Op::UConvert)) continue;
    const Id type = constant[1];
    const std::optional<NumberType> from = number_type(index, index.type_of(constant[4]));
    const std::optional<NumberType> to = number_type(index, type);
    if (!from || !to) continue;
    legalizer.report(constant_uconvert, constant, "{0} is a UConvert, which needs SPIR-V 1.4");
    if (to->bits <= from->bits) {
      legalizer.edit().set_word(constant, 3, word(Op::SConvert));
      continue;
    }
    const Rewriter::Place place = legalizer.edit().replace(constant);
    const Id extended = place.value(Op::SpecConstantOp, type, Op::SConvert, constant[4]);
    const Id mask = low_bits_mask(index, place, type, *to, from->bits);
    place.emit(Op::SpecConstantOp, type, constant[2], Op::BitwiseAnd, extended, mask);
  }
}

}  // namespace kiln::passes
