#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

void apply_directly(const Index& index, Id target, Code& out) {
  index.for_each_annotation(target, [&](const Annotation& annotation) {
    const Instruction source = annotation.instruction;
    if (source[1] == target) return;
    if (annotation.member == no_member) {
      if (source.op() != Op::MemberDecorate && source.op() != Op::MemberDecorateString)
        out.emit(source.op(), target, source.words(2));
    } else if (source.op() != Op::DecorateId && source.size() < max_instruction_words) {
      out.emit(source.op() == Op::DecorateString ? Op::MemberDecorateString : Op::MemberDecorate, target,
               annotation.member, annotation.decoration, annotation.parameters);
    }
  });
}

}  // namespace

void flatten_decoration_groups(Legalizer& legalizer) {
  std::unordered_set<Id> done;
  for (const Instruction instruction : legalizer.module[Section::annotations]) {
    const Op op = instruction.op();
    if (op != Op::DecorationGroup && op != Op::GroupDecorate && op != Op::GroupMemberDecorate) continue;
    // Anything but a group in that place is the validator's to refuse.
    if (legalizer.index().definition(instruction[1]).op() != Op::DecorationGroup) continue;
    legalizer.edit().remove(instruction);
    for (std::uint32_t at = 2; at < instruction.size(); at += op == Op::GroupDecorate ? 1 : 2) {
      if (done.insert(instruction[at]).second)
        apply_directly(legalizer.index(), instruction[at], legalizer.edit().append(Section::annotations));
    }
  }
}

}  // namespace kiln::passes
