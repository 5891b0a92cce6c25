// An image's format must agree with the type of its texels. Which of the two is wrong, only the host knows.
#include "shadergen/spirv/image_formats.hpp"

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule format_mismatch{codes::image_type, "VUID-StandaloneSpirv-Image-04965"};

/// As GLSL spells it, such as "r32ui". Empty if there is none.
std::string_view format_of(Instruction image) {
  return image.op() == Op::TypeImage && image[8] < image_format_qualifiers.size()
             ? image_format_qualifiers[image[8]]
             : std::string_view();
}

/// Its ImageOperands mask, or nothing if it neither reads nor writes texels.
std::optional<Word> texel_access_mask(Instruction instruction) {
  const OpInfo* info = find_op(instruction.op());
  if (info == nullptr || info->op_class != OpClass::Image || !info->has_enumerants) return std::nullopt;
  OperandReader reader(instruction);
  while (const std::optional<Operand> operand = reader.next()) {
    if (operand->kind == OperandKind::ImageOperands) return instruction[operand->at];
  }
  return 0;
}

/// SignExtend and ZeroExtend override the type, so each access is judged.
void check_texel_signedness(Legalizer& legalizer, Instruction access, Word mask) {
  const Index& index = legalizer.index();
  const Instruction image = image_type_of(index, access[find_op(access.op())->first_operand()]);
  const std::string_view format = format_of(image);
  const Instruction texel = index.definition(image[2]);
  if (!format.ends_with('i') || texel.op() != Op::TypeInt) return;
  const bool is_signed = (mask & word(ImageOperands::SignExtend)) != 0 ||
                         (texel[3] != 0 && (mask & word(ImageOperands::ZeroExtend)) == 0);
  if (is_signed != format.ends_with("ui")) return;
  legalizer.report(format_mismatch, access, "{0} takes the texels of an {1} image as {2}", format,
                   is_signed ? "signed" : "unsigned");
}

}  // namespace

void check_image_formats(Legalizer& legalizer) {
  bool has_integer_formats = false;
  for (const Instruction image : legalizer.module[Section::globals]) {
    const std::string_view format = format_of(image);
    if (format.empty()) continue;
    const Instruction texel = legalizer.index().definition(image[2]);
    const bool is_integer = texel.op() == Op::TypeInt;
    has_integer_formats |= is_integer;
    if (is_integer == format.ends_with('i') && (texel[2] == 64) == format.starts_with("r64")) continue;
    legalizer.report(format_mismatch, image[1],
                     "the image type {0} has the format {1}, but texels of {2}-bit {3}", format, texel[2],
                     is_integer ? "integers" : "floats");
  }
  if (!has_integer_formats) return;
  for (const Instruction instruction : legalizer.module[Section::functions]) {
    if (const std::optional<Word> mask = texel_access_mask(instruction))
      check_texel_signedness(legalizer, instruction, *mask);
  }
}

}  // namespace kiln::passes
