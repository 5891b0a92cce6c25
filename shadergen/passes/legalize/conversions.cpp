// Where 8- and 16-bit types may only be stored, glslang constructs one by way of its 32-bit kin. It forgets
// the conversion to that, and so takes the argument for a number of another kind or width.
#include "shadergen/passes/legalize/glslang_faults.hpp"
#include "shadergen/passes/legalize/number_writer.hpp"

namespace kiln::passes {
namespace {

constexpr Rule conversion_incomplete{codes::conversion_form, "SPIR-V: Conversion Instructions",
                                     "convert it as GLSL does"};

bool is_right_conversion(const Legalizer& legalizer, Op op, NumberType from, NumberType to) {
  if (from.bits == to.bits) return false;
  if (op == Op::FConvert) return from.kind == NumberType::Kind::floating;
  if (!from.is_integer()) return false;
  // This one is valid, but extends by the result's sign. In a foreign module, that may be meant.
  const bool widens_byte = from.bits == 8 && to.bits == 16;
  return !widens_byte || from.kind == to.kind || legalizer.provenance == Provenance::foreign;
}

void complete_conversion(Legalizer& legalizer, Instruction conversion) {
  const Index& index = legalizer.index();
  const std::optional<NumberType> from = number_type(index, index.type_of(conversion[3]));
  const std::optional<NumberType> to = number_type(index, conversion[1]);
  if (!from || !to || to->bits >= 32 || from->components != to->components) return;
  if (is_right_conversion(legalizer, conversion.op(), *from, *to)) return;
  legalizer.report(conversion_incomplete, conversion, "{0} is given a number that it cannot convert");
  NumberWriter writer(legalizer.edit(), legalizer.edit().replace(conversion));
  writer.finish(conversion, writer.convert(conversion[3], *from, *to));
}

void convert_extracted(Legalizer& legalizer, Instruction extract) {
  const Id found = extracted_type(legalizer.index(), extract);
  if (found == extract[1]) return;
  const std::optional<NumberType> from = number_type(legalizer.index(), found);
  const std::optional<NumberType> to = number_type(legalizer.index(), extract[1]);
  if (!from || !to || from->components != to->components) return;
  legalizer.report(conversion_incomplete, extract, "{0} takes a component for a number of another type");
  NumberWriter writer(legalizer.edit(), legalizer.edit().replace(extract));
  writer.finish(extract,
                writer.convert(writer.operate(Op::CompositeExtract, *from, extract.words(3)), *from, *to));
}

void convert_components(Legalizer& legalizer, Instruction construct) {
  const Index& index = legalizer.index();
  const std::optional<NumberType> vector = number_type(index, construct[1]);
  for (Word at = 3; vector && at < construct.size(); ++at) {
    const std::optional<NumberType> from = number_type(index, index.type_of(construct[at]));
    if (!from || (from->kind == vector->kind && from->bits == vector->bits)) continue;
    legalizer.report(conversion_incomplete, construct, "{0} is given a component of another type");
    NumberWriter writer(legalizer.edit(), legalizer.edit().before(construct));
    const NumberType to{vector->kind, vector->bits, from->components};
    legalizer.edit().set_word(construct, at, writer.convert(construct[at], *from, to));
  }
}

bool has_narrow_numbers(const Module& module) {
  for (const Instruction type : module[Section::globals]) {
    if ((type.op() == Op::TypeInt || type.op() == Op::TypeFloat) && type[2] < 32) return true;
  }
  return false;
}

}  // namespace

void complete_conversions(Legalizer& legalizer) {
  if (!is_from_glslang(legalizer.module) || !has_narrow_numbers(legalizer.module)) return;
  for (const Instruction instruction : legalizer.module[Section::functions]) {
    const Op op = instruction.op();
    if (op == Op::FConvert || op == Op::SConvert || op == Op::UConvert)
      complete_conversion(legalizer, instruction);
    if (op == Op::CompositeExtract) convert_extracted(legalizer, instruction);
    if (op == Op::CompositeConstruct) convert_components(legalizer, instruction);
  }
}

}  // namespace kiln::passes
