// An id or a member has each decoration once. glslang repeats RelaxedPrecision on constants that it shares.
#include <algorithm>
#include <tuple>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* decoration_rules = "SPIR-V: Decoration";
constexpr Rule decoration_repeated{codes::decoration_repeated, decoration_rules, "keep the first"};
constexpr Rule decoration_conflict{codes::decoration_conflict, decoration_rules};

/// The pairs that older validators let through.
constexpr std::array exclusive_decorations{std::pair(Decoration::RestrictPointer, Decoration::AliasedPointer),
                                           std::pair(Decoration::FPFastMathMode, Decoration::NoContraction)};

struct AppliedDecoration {
  Id target;
  Word member;
  Decoration decoration;
  Instruction instruction;

  [[nodiscard]] auto key() const { return std::tuple(target, member, decoration); }
};

bool may_repeat(Decoration decoration) {
  return decoration == Decoration::UserSemantic || decoration == Decoration::FuncParamAttr ||
         find_enumerant(OperandKind::Decoration, word(decoration)) == nullptr;
}

/// Sorted by key, and then in the module's order.
std::vector<AppliedDecoration> sorted_decorations(const Code& annotations) {
  std::vector<AppliedDecoration> applied;
  applied.reserve(annotations.size() / 3);
  for (const Instruction one : annotations) {
    if (one.op() == Op::Decorate) applied.push_back({one[1], no_member, one.as<Decoration>(2), one});
    if (one.op() == Op::MemberDecorate) applied.push_back({one[1], one[2], one.as<Decoration>(3), one});
  }
  std::ranges::stable_sort(applied, {}, &AppliedDecoration::key);
  return applied;
}

void settle_repeat(Legalizer& legalizer, const AppliedDecoration& first, const AppliedDecoration& repeat) {
  const std::string member = repeat.member == no_member ? "" : fmt::format("member {} of ", repeat.member);
  const std::string name = name_of(OperandKind::Decoration, word(repeat.decoration));
  if (!std::ranges::equal(first.instruction.words(), repeat.instruction.words())) {
    return legalizer.report(decoration_conflict, repeat.target, "{1}{0} has {2} twice, with different values",
                            member, name);
  }
  legalizer.report(decoration_repeated, repeat.target, "{1}{0} has {2} more than once", member, name);
  legalizer.edit().remove(repeat.instruction);
}

}  // namespace

void drop_repeated_decorations(Legalizer& legalizer) {
  const std::vector<AppliedDecoration> applied = sorted_decorations(legalizer.module[Section::annotations]);
  const AppliedDecoration* first = nullptr;
  for (const AppliedDecoration& one : applied) {
    if (first != nullptr && first->key() == one.key()) {
      if (!may_repeat(one.decoration)) settle_repeat(legalizer, *first, one);
      continue;
    }
    first = &one;
    for (const auto& [decoration, excluded] : exclusive_decorations) {
      if (one.decoration != decoration || !legalizer.index().has_decoration(one.target, excluded)) continue;
      legalizer.report(decoration_conflict, one.target, "{0} has both {1} and {2}",
                       name_of(OperandKind::Decoration, word(decoration)),
                       name_of(OperandKind::Decoration, word(excluded)));
    }
  }
}

}  // namespace kiln::passes
