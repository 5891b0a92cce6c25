// What SPIR-V 1.6 forbids, or reads differently.
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "shadergen/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule equal_targets{"branch-targets-equal", "SPIR-V: OpBranchConditional",
                             "branch there unconditionally"};
constexpr Rule sampled_buffer{"sampled-buffer", "SPIR-V: OpTypeSampledImage", "use the bare image"};
constexpr Rule helper_not_volatile{"helper-not-volatile", "Vulkan: HelperInvocation", "make it Volatile"};

/// The blocks that are reached in a way which only a merge block may be.
std::unordered_set<Id> meeting_points(const Index& index, const Function& function) {
  std::unordered_set<Id> reached;
  std::unordered_set<Id> meetings;
  for (const Block& block : function.blocks) {
    index.for_each_successor(block.terminator, [&](Id target) {
      if (!reached.insert(target).second || block.terminator.op() != Op::Branch) meetings.insert(target);
    });
  }
  return meetings;
}

/// Maps each sampled buffer type to its image type, and each function type which that makes a duplicate to
/// the one that it repeats. Their declarations are removed.
std::unordered_map<Id, Id> remove_sampled_buffer_types(Job& job) {
  std::unordered_map<Id, Id> replacements;
  for (const Instruction type : job.module[Section::globals]) {
    if (type.op() != Op::TypeSampledImage || job.index().definition(type[2]).as<Dim>(3) != Dim::Buffer)
      continue;
    job.report(sampled_buffer, type[1], "{0} is a sampled image of a Buffer image, which SPIR-V 1.6 forbids");
    replacements.emplace(type[1], type[2]);
    job.edit().remove(type);
  }
  if (replacements.empty()) return replacements;
  std::map<std::vector<Word>, Id> signatures;
  for (const Instruction type : job.module[Section::globals]) {
    if (type.op() != Op::TypeFunction) continue;
    std::vector<Word> signature;
    for (const Id part : type.words(2))
      signature.push_back(replacements.contains(part) ? replacements[part] : part);
    if (const auto [first, is_new] = signatures.emplace(signature, type[1]); !is_new) {
      replacements.emplace(type[1], first->second);
      job.edit().remove(type);
    }
  }
  return replacements;
}

/// Under the Vulkan memory model, it is the loads that are volatile and not the variable.
void make_loads_volatile(Job& job, Id variable) {
  std::unordered_set<Id> pointers{variable};
  for (const Instruction instruction : job.module[Section::functions]) {
    const Op op = instruction.op();
    if ((op == Op::CopyObject || op == Op::AccessChain) && pointers.contains(instruction[3]))
      pointers.insert(instruction[2]);
    if (op != Op::Load || !pointers.contains(instruction[3]) ||
        (instruction[4] & word(MemoryAccess::Volatile)) != 0)
      continue;
    job.report(helper_not_volatile, instruction,
               "{0} reads HelperInvocation, which can change in SPIR-V 1.6, and is not Volatile");
    job.edit()
        .replace(instruction)
        .emit(Op::Load, instruction.words(1).first(3), instruction[4] | word(MemoryAccess::Volatile),
              instruction.words(5));
  }
}

}  // namespace

void merge_equal_branch_targets(Job& job) {
  if (job.below(6)) return;
  for (const Function& function : job.index().functions()) {
    std::unordered_set<Id> meetings;
    for (const Block& block : function.blocks) {
      const Instruction branch = block.terminator;
      if (branch.op() != Op::BranchConditional || branch[2] != branch[3]) continue;
      job.report(equal_targets, branch, "{0} has the same label twice, which SPIR-V 1.6 forbids");
      if (meetings.empty()) meetings = meeting_points(job.index(), function);
      const Rewriter::Place place = job.edit().replace(branch);
      const bool is_selection = block.merge.op() == Op::SelectionMerge;
      if (is_selection && block.merge[1] != branch[2] && meetings.contains(block.merge[1])) {
        // Branches inside rely on this construct, so it stays, with a dead end as its other side.
        const Id dead_end = job.edit().new_id();
        place.emit(Op::BranchConditional, job.edit().true_constant(), branch[2], dead_end);
        place.emit(Op::Label, dead_end);
        place.emit(Op::Unreachable);
        continue;
      }
      if (is_selection) job.edit().remove(block.merge);
      place.emit(Op::Branch, branch[2]);
    }
  }
}

void unwrap_sampled_buffers(Job& job) {
  if (job.below(6)) return;
  const std::unordered_map<Id, Id> replacements = remove_sampled_buffer_types(job);
  if (replacements.empty()) return;
  const Index& index = job.index();
  for (const Instruction instruction : job.module[Section::functions]) {
    const bool wraps = instruction.op() == Op::SampledImage && replacements.contains(instruction[1]);
    const bool unwraps =
        instruction.op() == Op::Image && replacements.contains(index.type_of(instruction[3]));
    if (!wraps && !unwraps) continue;
    job.edit()
        .replace(instruction)
        .emit(Op::CopyObject, wraps ? replacements.at(instruction[1]) : instruction[1], instruction[2],
              instruction[3]);
  }
  for (const Section section : {Section::globals, Section::functions}) {
    for (const Instruction instruction : job.module[section]) {
      if (replacements.contains(result_of(instruction))) continue;
      index.for_each_id(instruction, [&](std::uint32_t at) {
        if (const auto found = replacements.find(instruction[at]); found != replacements.end()) {
          job.edit().set_word(instruction, at, found->second);
        }
      });
    }
  }
}

void make_helper_invocation_volatile(Job& job) {
  if (job.below(6)) return;
  // A module that was already 1.6 is right as it is, unless it can demote.
  if (job.provenance != Provenance::built && job.original_version == job.module.version &&
      !declares(job.module, Capability::DemoteToHelperInvocation)) {
    return;
  }
  for (const Instruction annotation : job.module[Section::annotations]) {
    if (annotation.op() != Op::Decorate || annotation.as<Decoration>(2) != Decoration::BuiltIn ||
        annotation.as<BuiltIn>(3) != BuiltIn::HelperInvocation) {
      continue;
    }
    const Id variable = annotation[1];
    if (declares(job.module, Capability::VulkanMemoryModel)) {
      make_loads_volatile(job, variable);
    } else if (!job.index().has_decoration(variable, Decoration::Volatile)) {
      job.report(helper_not_volatile, variable,
                 "{0} is HelperInvocation, which can change in SPIR-V 1.6, and is not Volatile");
      job.edit().append(Section::annotations).emit(Op::Decorate, variable, Decoration::Volatile);
    }
  }
}

}  // namespace kiln::passes
