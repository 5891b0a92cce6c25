// Forms of old instructions that only later versions allow. Whole opcodes and enumerants that a version
// lacks are found through the grammar, in declarations.cpp.
#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::passes {
namespace {

constexpr const char* spirv_history = "SPIR-V: Unified Specification";
constexpr const char* signedness_vuid = "VUID-StandaloneSpirv-Image-04965";
constexpr const char* terminate_extension = "SPV_KHR_terminate_invocation";
constexpr Rule form_too_new{codes::version_too_low, spirv_history};
constexpr Rule extend_redundant{codes::texel_extend, signedness_vuid, "drop the operand"};
constexpr Rule extend_needed{codes::texel_extend_needed, signedness_vuid};
constexpr Rule two_masks{codes::copy_memory_masks, "SPIR-V: OpCopyMemory", "load and then store"};
constexpr Rule local_non_writable{codes::hint_unavailable, spirv_history, "drop the hint"};
constexpr Rule terminate_unavailable{codes::terminate_unavailable, terminate_extension, "use OpKill"};
constexpr Rule terminate_in_loop{codes::terminate_in_loop, terminate_extension};

constexpr Word extend_bits = word(ImageOperands::SignExtend) | word(ImageOperands::ZeroExtend);

/// The word where an OpCopyMemory's second mask starts, or 0.
std::uint32_t second_mask_at(Instruction copy) {
  OperandReader reader(copy);
  while (const std::optional<Operand> operand = reader.next()) {
    if (operand->kind == OperandKind::MemoryAccess && operand->at > 3) return operand->at;
  }
  return 0;
}

void lower_texel_extension(Legalizer& legalizer, const RestrictedUse& use) {
  const Id image = use.user[find_op(use.user.op())->first_operand()];
  const Instruction texel = legalizer.index().definition(image_type_of(legalizer.index(), image)[2]);
  const bool sign_extends = use.value == word(ImageOperands::SignExtend);
  const std::string name = name_of(use.kind, use.value);
  if (texel.op() == Op::TypeInt && (texel[3] != 0) == sign_extends) {
    legalizer.report(extend_redundant, use.user,
                     "{0} has {1}, which needs SPIR-V 1.4 and only repeats the image's signedness", name);
  } else {
    legalizer.report(extend_needed, use.user,
                     "{0} has {1}, which needs SPIR-V 1.4 and overrides the image's signedness", name);
  }
}

void lower_below_1_4(Legalizer& legalizer) {
  const Index& index = legalizer.index();
  Instruction rewritten;
  for (const RestrictedUse& use : legalizer.usage().uses) {
    if (use.kind != OperandKind::ImageOperands || (use.value & extend_bits) == 0) continue;
    lower_texel_extension(legalizer, use);
    if (std::exchange(rewritten, use.user) == use.user) continue;
    legalizer.edit().replace(use.user).emit(use.user.op(),
                                            without_mask_bits(use.user, use.kind, extend_bits));
  }
  for (const Instruction annotation : legalizer.module[Section::annotations]) {
    if (!applies(annotation, Decoration::NonWritable)) continue;
    const StorageClass storage = index.storage_of(annotation[1]);
    if (storage != StorageClass::Function && storage != StorageClass::Private) continue;
    if (index.definition(annotation[1]).op() != Op::Variable) continue;
    legalizer.report(local_non_writable, annotation[1],
                     "NonWritable on {0}, which the host cannot see, needs SPIR-V 1.4");
    legalizer.edit().remove(annotation);
  }
  for (const Instruction instruction : legalizer.module[Section::functions]) {
    if (instruction.op() != Op::CopyMemory || second_mask_at(instruction) == 0) continue;
    legalizer.report(two_masks, instruction, "{0} has two memory masks, which needs SPIR-V 1.4");
    const Id type = index.pointee_of(instruction[2]);
    split_copy_memory(legalizer, instruction, type, type);
  }
}

void check_broadcasts(Legalizer& legalizer) {
  for (const RestrictedUse& use : legalizer.usage().uses) {
    const Op op = use.user.op();
    if (op != Op::GroupNonUniformBroadcast && op != Op::GroupNonUniformQuadBroadcast) continue;
    if (!is_constant(legalizer.index().definition(use.user[5]).op())) {
      legalizer.report(form_too_new, use.user,
                       "{0} has an index that is not constant, which needs SPIR-V 1.5");
    }
  }
}

void check_control_barriers(Legalizer& legalizer) {
  for (const Instruction declaration : legalizer.module[Section::entry_points]) {
    const EntryPoint entry(declaration);
    if (entry.model > ExecutionModel::Fragment || entry.model == ExecutionModel::TessellationControl)
      continue;
    for (const Function* function : legalizer.index().call_tree(entry.function)) {
      for (const Instruction instruction : function->code) {
        if (instruction.op() != Op::ControlBarrier) continue;
        legalizer.report(form_too_new, instruction, "{0} needs SPIR-V 1.3 in a {1} shader",
                         name_of(OperandKind::ExecutionModel, word(entry.model)));
      }
    }
  }
}

/// The labels of the blocks that may run inside a loop, whether their own function's or a caller's.
std::unordered_set<Id> blocks_in_loops(const Index& index) {
  std::unordered_set<Id> inside;
  std::vector<Id> pending;
  for (const Function& function : index.functions()) {
    // Outer loops come first, so an inner one has already been walked, with all that follows its merge.
    for (const Block& header : function.blocks) {
      if (header.merge.op() != Op::LoopMerge) continue;
      pending.push_back(header.label);
      while (!pending.empty()) {
        const Block* block = index.block(pending.back());
        pending.pop_back();
        if (block == nullptr || block->label == header.merge[1] || !inside.insert(block->label).second)
          continue;
        index.for_each_successor(block->terminator, [&](Id next) { pending.push_back(next); });
        for (const Instruction call : block->code) {
          const Function* callee = call.op() == Op::FunctionCall ? index.function(call[3]) : nullptr;
          if (callee != nullptr && !callee->blocks.empty()) pending.push_back(callee->blocks.front().label);
        }
      }
    }
  }
  return inside;
}

}  // namespace

void split_copy_memory(Legalizer& legalizer, Instruction copy, Id stored_type, Id loaded_type) {
  // The first mask is the target's and the second the source's. A lone one serves both, as far as it can.
  const std::uint32_t second = second_mask_at(copy);
  std::vector<Word> store(copy.words(1).begin(),
                          second != 0 ? copy.words().begin() + second : copy.words().end());
  std::vector<Word> load(copy.words(second).begin(), copy.words(second).end());
  if (second == 0) {
    store = without_mask_bits(copy, OperandKind::MemoryAccess, word(MemoryAccess::MakePointerVisible));
    load = without_mask_bits(copy, OperandKind::MemoryAccess, word(MemoryAccess::MakePointerAvailable));
    load.erase(load.begin(), load.begin() + 2);
  }
  const Rewriter::Place place = legalizer.edit().replace(copy);
  store[1] = place.value(Op::Load, loaded_type, copy[2], load);
  if (stored_type != loaded_type) store[1] = place.value(Op::CopyLogical, stored_type, store[1]);
  place.emit(Op::Store, store);
}

void lower_instructions(Legalizer& legalizer) {
  if (legalizer.below(5)) check_broadcasts(legalizer);
  if (legalizer.below(4)) lower_below_1_4(legalizer);
  if (legalizer.below(3)) check_control_barriers(legalizer);
}

void lower_terminate_invocation(Legalizer& legalizer) {
  if (!legalizer.below(6) || allows(legalizer.target, Extension::KHR_terminate_invocation)) return;
  std::optional<std::unordered_set<Id>> in_loops;
  for (const Function& function : legalizer.index().functions()) {
    for (const Block& block : function.blocks) {
      if (block.terminator.op() != Op::TerminateInvocation) continue;
      if (!in_loops) in_loops = blocks_in_loops(legalizer.index());
      if (in_loops->contains(block.label)) {
        legalizer.report(
            terminate_in_loop, block.terminator,
            "{0} leaves a loop, and the target lacks VK_KHR_shader_terminate_invocation; OpKill may "
            "only demote, and loop on");
      } else {
        legalizer.report(terminate_unavailable, block.terminator,
                         "{0} needs VK_KHR_shader_terminate_invocation, which the target lacks");
      }
      legalizer.edit().replace(block.terminator).emit(Op::Kill);
    }
  }
}

}  // namespace kiln::passes
