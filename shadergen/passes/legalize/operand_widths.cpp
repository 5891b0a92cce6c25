// GLSL has derivatives of halves, and counts, reverses and finds the bits of any integer. Vulkan does all
// that in 32 bits only, so a narrow operand is widened, and one of 64 bits is taken in halves or shifted.
#include <algorithm>

#include "shadergen/passes/legalize/glslang_faults.hpp"
#include "shadergen/passes/legalize/number_writer.hpp"

namespace kiln::passes {
namespace {

constexpr const char* in_32_bits = "compute it in 32 bits";
constexpr Rule derivative_width{codes::operand_width, "SPIR-V: Derivative Instructions", in_32_bits};
constexpr Rule bit_operation_width{codes::operand_width, "VUID-RuntimeSpirv-None-10824", in_32_bits};
constexpr Rule highest_bit_width{codes::operand_width, "GLSL.std.450: FindSMsb, FindUMsb", in_32_bits};

/// Each operation returns its result as unsigned integers, or as signed ones if it is a count or a position.
class BitOperation {
 public:
  BitOperation(Legalizer& legalizer, Instruction original, NumberType operand, NumberType result)
      : index_(legalizer.index()),
        writer_(legalizer.edit(), legalizer.edit().replace(original)),
        original_(original),
        given_(operand),
        result_(result),
        word_{NumberType::Kind::unsigned_integer, 32, operand.components},
        own_(word_.with_bits(operand.bits)),
        wide_(word_.with_bits(std::max(operand.bits, 32U))) {}

  void rewrite() {
    const Op op = original_.op();
    if (op == Op::BitCount) return finish(count(), signed_word());
    if (op == Op::ExtInst) return finish(highest_bit(), signed_word());
    if (op == Op::BitReverse) return finish(reverse(), wide_);
    finish(op == Op::BitFieldInsert ? insert() : extract(), wide_);
  }

 private:
  [[nodiscard]] bool is_long() const { return given_.bits == 64; }
  [[nodiscard]] NumberType signed_word() const { return word_.with(NumberType::Kind::signed_integer); }

  void finish(Id value, NumberType type) { writer_.finish(original_, writer_.convert(value, type, result_)); }

  /// The operand at a word, extended with zeros to at least 32 bits.
  Id bits_at(Word at) {
    if (!is_long()) return writer_.operate(Op::UConvert, word_, original_[at]);
    return writer_.convert(original_[at], given_, own_);
  }

  /// An offset or a count, in every component.
  Id amount_at(Word at) {
    const NumberType scalar = number_type(index_, index_.type_of(original_[at])).value_or(NumberType());
    return writer_.splat(word_, writer_.convert(original_[at], {scalar.kind, scalar.bits}, {}));
  }

  Id shift(Op op, Id value, Word distance) { return on_wide(op, value, writer_.constant(word_, distance)); }
  Id on_wide(Op op, Id a, Id b) { return writer_.operate(op, wide_, a, b); }
  Id low_half(Id value) { return writer_.convert(value, wide_, word_); }
  Id high_half(Id value) { return low_half(shift(Op::ShiftRightLogical, value, 32)); }
  Id bits_above(Id count) { return writer_.operate(Op::ISub, word_, writer_.constant(word_, 64), count); }

  /// A shift by all 64 bits is undefined, so an empty field is a case of its own.
  Id unless_empty(Id count, Id value, Id otherwise) {
    const Id has_bits = writer_.convert(count, word_, word_.with(NumberType::Kind::boolean));
    return writer_.operate(Op::Select, wide_, has_bits, value, otherwise);
  }

  Id count() {
    const Id value = bits_at(3);
    const Id low = writer_.operate(Op::BitCount, signed_word(), low_half(value));
    if (!is_long()) return low;
    return writer_.operate(Op::IAdd, signed_word(), low,
                           writer_.operate(Op::BitCount, signed_word(), high_half(value)));
  }

  Id reverse() {
    const auto reversed = [&](Id half) {
      return writer_.convert(writer_.operate(Op::BitReverse, word_, half), word_, wide_);
    };
    const Id value = bits_at(3);
    if (!is_long()) return shift(Op::ShiftRightLogical, reversed(value), 32 - given_.bits);
    const Id high = shift(Op::ShiftLeftLogical, reversed(low_half(value)), 32);
    return on_wide(Op::BitwiseOr, high, reversed(high_half(value)));
  }

  Id extract() {
    const Id value = bits_at(3);
    if (!is_long()) return writer_.operate(original_.op(), word_, value, original_.words(4));
    const Id count = amount_at(5);
    const Id unused = bits_above(count);
    const Id at_top =
        on_wide(Op::ShiftLeftLogical, value, writer_.operate(Op::ISub, word_, unused, amount_at(4)));
    const Op down = original_.op() == Op::BitFieldSExtract ? Op::ShiftRightArithmetic : Op::ShiftRightLogical;
    const Id field = on_wide(down, at_top, unused);
    return unless_empty(count, field, on_wide(Op::BitwiseXor, value, value));
  }

  Id insert() {
    const Id base = bits_at(3);
    const Id inserted = bits_at(4);
    if (!is_long()) return writer_.operate(Op::BitFieldInsert, word_, base, inserted, original_.words(5));
    const Id offset = amount_at(5);
    const Id count = amount_at(6);
    const Id ones = writer_.convert(writer_.constant(signed_word(), ~Word{0}), signed_word(), wide_);
    const Id mask =
        on_wide(Op::ShiftLeftLogical, on_wide(Op::ShiftRightLogical, ones, bits_above(count)), offset);
    const Id changes = on_wide(Op::BitwiseXor, base, on_wide(Op::ShiftLeftLogical, inserted, offset));
    return unless_empty(count, on_wide(Op::BitwiseXor, base, on_wide(Op::BitwiseAnd, changes, mask)), base);
  }

  Id highest_bit() {
    const auto call = [&](GlslStd450 function, auto... arguments) {
      return writer_.operate(Op::ExtInst, signed_word(), original_[3], function, arguments...);
    };
    const bool is_signed = original_.as<GlslStd450>(4) == GlslStd450::FindSMsb;
    if (!is_long() && is_signed)
      return call(GlslStd450::FindSMsb, writer_.operate(Op::SConvert, signed_word(), original_[5]));
    Id value = bits_at(5);
    if (is_signed) value = on_wide(Op::BitwiseXor, value, shift(Op::ShiftRightArithmetic, value, 63));
    const Id low = call(GlslStd450::FindUMsb, low_half(value));
    if (!is_long()) return low;
    // This adds 32 to a position, and leaves the -1 of an empty half as it is.
    const Id high = call(GlslStd450::FindUMsb, high_half(value));
    return call(GlslStd450::SMax, low,
                writer_.operate(Op::BitwiseOr, signed_word(), high, writer_.constant(word_, 32)));
  }

  const Index& index_;
  NumberWriter writer_;
  Instruction original_;
  NumberType given_;
  NumberType result_;
  /// These are unsigned, of 32 bits, of the operand's width, and of the greater of the two.
  NumberType word_;
  NumberType own_;
  NumberType wide_;
};

void mend_bit_operation(Legalizer& legalizer, const Rule& rule, Instruction operation, Id base) {
  const std::optional<NumberType> operand = number_type(legalizer.index(), legalizer.index().type_of(base));
  const std::optional<NumberType> result = number_type(legalizer.index(), operation[1]);
  if (!operand || !result || !operand->is_integer() || !result->is_integer() || operand->bits == 32) return;
  legalizer.report(rule, operation, "{0} works on {1} bits, and Vulkan has it for 32", operand->bits);
  BitOperation(legalizer, operation, *operand, *result).rewrite();
}

void widen_derivative(Legalizer& legalizer, Instruction derivative) {
  const std::optional<NumberType> half = number_type(legalizer.index(), derivative[1]);
  if (!half || half->kind != NumberType::Kind::floating || half->bits != 16) return;
  legalizer.report(derivative_width, derivative, "{0} works on 16 bits, and Vulkan has it for 32");
  NumberWriter writer(legalizer.edit(), legalizer.edit().replace(derivative));
  const NumberType single = half->with_bits(32);
  const Id slope = writer.operate(derivative.op(), single, writer.convert(derivative[3], *half, single));
  writer.finish(derivative, writer.convert(slope, single, *half));
}

bool finds_highest_bit(const Index& index, Instruction call) {
  const auto function = call.as<GlslStd450>(4);
  return call.op() == Op::ExtInst && (function == GlslStd450::FindSMsb || function == GlslStd450::FindUMsb) &&
         index.definition(call[3]).string(2) == "GLSL.std.450";
}

}  // namespace

void compute_in_32_bits(Legalizer& legalizer) {
  for (const Instruction instruction : legalizer.module[Section::functions]) {
    const Op op = instruction.op();
    if (op >= Op::DPdx && op <= Op::FwidthCoarse) {
      widen_derivative(legalizer, instruction);
    } else if (op >= Op::BitFieldInsert && op <= Op::BitCount) {
      mend_bit_operation(legalizer, bit_operation_width, instruction, instruction[3]);
    } else if (op == Op::ExtInst && finds_highest_bit(legalizer.index(), instruction)) {
      mend_bit_operation(legalizer, highest_bit_width, instruction, instruction[5]);
    }
  }
}

}  // namespace kiln::passes
