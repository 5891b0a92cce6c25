// GLSL lets a loop be both [[unroll]] and [[dont_unroll]]. SPIR-V does not, and neither hint changes a
// result.
#include "shadergen/passes/legalize/glslang_faults.hpp"

namespace kiln::passes {
namespace {

constexpr Rule loop_hints_conflict{codes::hint_conflict, "SPIR-V: Loop Control",
                                   "drop Unroll and DontUnroll"};

}  // namespace

void drop_conflicting_loop_hints(Legalizer& legalizer) {
  using enum LoopControl;
  constexpr Word unrolling = word(Unroll) | word(PeelCount) | word(PartialCount);
  for (const Function& function : legalizer.index().functions()) {
    for (const Block& block : function.blocks) {
      const Word hints = block.merge.op() == Op::LoopMerge ? block.merge[3] : 0;
      if ((hints & word(DontUnroll)) == 0 || (hints & unrolling) == 0) continue;
      legalizer.report(loop_hints_conflict, block.merge, "{0} asks both to unroll its loop and not to");
      legalizer.edit().set_word(block.merge, 3, hints & ~(word(Unroll) | word(DontUnroll)));
    }
  }
}

}  // namespace kiln::passes
