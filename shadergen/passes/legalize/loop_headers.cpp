// A loop's header may branch two ways only to leave or continue the loop. Older optimizers merge a selection
// into it.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule header_selects{codes::loop_header_branch, "SPIR-V: Structured Control Flow",
                              "choose in a selection of its own"};

}  // namespace

void split_selecting_loop_headers(Legalizer& legalizer) {
  for (const Function& function : legalizer.index().functions()) {
    for (const Block& header : function.blocks) {
      const Instruction branch = header.terminator;
      if (header.merge.op() != Op::LoopMerge || branch.op() != Op::BranchConditional) continue;
      const auto is_in_body = [&](Id label) { return label != header.merge[1] && label != header.merge[2]; };
      if (branch[2] == branch[3] || !is_in_body(branch[2]) || !is_in_body(branch[3])) continue;
      legalizer.report(header_selects, branch,
                       "{0} ends a loop's header, and chooses between two blocks of its body");
      // Both sides end by leaving or continuing the loop, so nothing reaches the selection's merge block.
      const Id selection = legalizer.edit().new_id();
      const Id dead_end = legalizer.edit().new_id();
      const Rewriter::Place place = legalizer.edit().replace(branch);
      place.emit(Op::Branch, selection);
      place.emit(Op::Label, selection);
      place.emit(Op::SelectionMerge, dead_end, 0);
      place.emit(Op::BranchConditional, branch.words(1));
      place.emit(Op::Label, dead_end);
      place.emit(Op::Unreachable);
    }
  }
}

}  // namespace kiln::passes
