// The tessellation levels belong to the patch whether or not a module says so, and it must say so.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule patch_missing{codes::patch_missing, "VUID-StandaloneSpirv-TessLevelInner-10880", "add Patch"};

}  // namespace

void mark_tessellation_levels(Legalizer& legalizer) {
  for (const Instruction annotation : legalizer.module[Section::annotations]) {
    const bool on_member = annotation.op() == Op::MemberDecorate;
    const std::uint32_t at = on_member ? 3 : 2;
    if ((!on_member && annotation.op() != Op::Decorate) ||
        annotation.as<Decoration>(at) != Decoration::BuiltIn)
      continue;
    const auto built_in = annotation.as<BuiltIn>(at + 1);
    if (built_in != BuiltIn::TessLevelInner && built_in != BuiltIn::TessLevelOuter) continue;
    const Word member = on_member ? annotation[2] : no_member;
    if (legalizer.index().has_decoration(annotation[1], Decoration::Patch, member)) continue;
    legalizer.report(patch_missing, annotation[1], "{0} holds {1}, but is not Patch",
                     name_of(OperandKind::BuiltIn, word(built_in)));
    legalizer.edit().decorate(annotation[1], Decoration::Patch, member);
  }
}

}  // namespace kiln::passes
