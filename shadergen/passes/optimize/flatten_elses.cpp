// `if (c) return a; else rest;` becomes `if (c) return a; rest;`, with the second arm as the merge block. A
// chain of these then no longer nests, and needs no unreachable block for each link.
#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {

bool flatten_elses(Function& function) {
  bool changed = false;
  for (Label label = 0; label < function.block_count(); ++label) {
    Block& header = function.blocks[label];
    if (!function.is_if(header) || function.blocks[header.merge].is_reachable) continue;
    const Label second = header.targets[1];
    const Block& arm = function.blocks[second];
    // The first arm must not lead into the second.
    const bool is_last_and_apart = header.targets[0] != second && second > label &&
                                   arm.predecessors.size() == 1 && second + arm.dominated == header.merge;
    if (!is_last_and_apart || arm.merge_of != no_label || arm.continue_of != no_label) continue;
    header.merge = second;
    changed = true;
  }
  if (changed) analyze_control_flow(function);
  return changed;
}

}  // namespace kiln::ssa
