// What SPIR-V 1.6 forbids.
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule equal_targets{codes::branch_targets_equal, "SPIR-V: OpBranchConditional",
                             "branch there unconditionally"};
constexpr Rule sampled_buffer{codes::sampled_buffer, "SPIR-V: OpTypeSampledImage", "use the bare image"};

/// The blocks that one unconditional branch leads to, and nothing else. Only they need not be merge blocks.
std::unordered_set<Id> plain_continuations(const Index& index, const Function& function) {
  std::unordered_set<Id> reached;
  std::unordered_set<Id> plain;
  for (const Block& block : function.blocks) {
    index.for_each_successor(block.terminator, [&](Id target) {
      if (reached.insert(target).second && block.terminator.op() == Op::Branch) {
        plain.insert(target);
      } else {
        plain.erase(target);
      }
    });
  }
  return plain;
}

/// Maps each sampled buffer type to its image type, and each function type which that makes a duplicate to
/// the one that it repeats. Their declarations are removed.
std::unordered_map<Id, Id> remove_sampled_buffer_types(Legalizer& legalizer) {
  std::unordered_map<Id, Id> replacements;
  for (const Instruction type : legalizer.module[Section::globals]) {
    if (type.op() != Op::TypeSampledImage || legalizer.index().definition(type[2]).as<Dim>(3) != Dim::Buffer)
      continue;
    legalizer.report(sampled_buffer, type[1],
                     "{0} is a sampled image of a Buffer image, which SPIR-V 1.6 forbids");
    replacements.emplace(type[1], type[2]);
    legalizer.edit().remove(type);
  }
  if (replacements.empty()) return replacements;
  std::map<std::vector<Word>, Id> signatures;
  for (const Instruction type : legalizer.module[Section::globals]) {
    if (type.op() != Op::TypeFunction) continue;
    std::vector<Word> signature;
    for (const Id part : type.words(2))
      signature.push_back(replacements.contains(part) ? replacements[part] : part);
    if (const auto [first, is_new] = signatures.emplace(signature, type[1]); !is_new) {
      replacements.emplace(type[1], first->second);
      legalizer.edit().remove(type);
    }
  }
  return replacements;
}

}  // namespace

void merge_equal_branch_targets(Legalizer& legalizer) {
  if (legalizer.below(6)) return;
  for (const Function& function : legalizer.index().functions()) {
    std::optional<std::unordered_set<Id>> plain;
    for (const Block& block : function.blocks) {
      const Instruction branch = block.terminator;
      if (branch.op() != Op::BranchConditional || branch[2] != branch[3]) continue;
      legalizer.report(equal_targets, branch, "{0} has the same label twice, which SPIR-V 1.6 forbids");
      if (!plain) plain = plain_continuations(legalizer.index(), function);
      const Rewriter::Place place = legalizer.edit().replace(branch);
      const bool is_selection = block.merge.op() == Op::SelectionMerge;
      if (is_selection && block.merge[1] != branch[2] && !plain->contains(block.merge[1])) {
        // Branches inside rely on this construct, or it is all that keeps its merge block in the loop around
        // it. So it stays, with a dead end as its other side.
        const Id dead_end = legalizer.edit().new_id();
        place.emit(Op::BranchConditional, legalizer.edit().true_constant(), branch[2], dead_end);
        place.emit(Op::Label, dead_end);
        place.emit(Op::Unreachable);
        continue;
      }
      if (is_selection) legalizer.edit().remove(block.merge);
      place.emit(Op::Branch, branch[2]);
    }
  }
}

void unwrap_sampled_buffers(Legalizer& legalizer) {
  if (legalizer.below(6)) return;
  const std::unordered_map<Id, Id> replacements = remove_sampled_buffer_types(legalizer);
  if (replacements.empty()) return;
  const Index& index = legalizer.index();
  for (const Instruction instruction : legalizer.module[Section::functions]) {
    const bool wraps = instruction.op() == Op::SampledImage && replacements.contains(instruction[1]);
    const bool unwraps =
        instruction.op() == Op::Image && replacements.contains(index.type_of(instruction[3]));
    if (!wraps && !unwraps) continue;
    legalizer.edit()
        .replace(instruction)
        .emit(Op::CopyObject, wraps ? replacements.at(instruction[1]) : instruction[1], instruction[2],
              instruction[3]);
  }
  for (const Section section : {Section::globals, Section::functions}) {
    for (const Instruction instruction : legalizer.module[section]) {
      if (replacements.contains(result_of(instruction))) continue;
      index.for_each_id(instruction, [&](std::uint32_t at) {
        if (const auto found = replacements.find(instruction[at]); found != replacements.end()) {
          legalizer.edit().set_word(instruction, at, found->second);
        }
      });
    }
  }
}

}  // namespace kiln::passes
