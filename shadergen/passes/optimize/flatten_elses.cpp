// `if (c) return a; else rest;` becomes `if (c) return a; rest;`, with the second arm as the merge block. A
// chain of these then no longer nests, and needs no unreachable block for each link.
#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

/// By header, whether its arms meet before its merge block.
std::vector<bool> find_early_joins(const std::vector<Block>& blocks) {
  std::vector<bool> joins_early(blocks.size());
  for (Label label = 1; label < blocks.size(); ++label) {
    const Label header = blocks[label].dominator;
    const std::vector<Label>& parents = blocks[label].predecessors;
    const bool starts_arm = parents.size() == 1 && parents[0] == header;
    if (!starts_arm && label < blocks[header].merge) joins_early[header] = true;
  }
  return joins_early;
}

}  // namespace

bool flatten_elses(Function& function) {
  const std::vector<bool> joins_early = find_early_joins(function.blocks);
  bool changed = false;
  for (Label label = 0; label < function.block_count(); ++label) {
    Block& header = function.blocks[label];
    if (!function.is_if(header) || function.blocks[header.merge].is_reachable || joins_early[label]) continue;
    const Label second = header.targets[1];
    const Block& arm = function.blocks[second];
    const bool is_own = second > label && second < header.merge && second != header.targets[0];
    if (!is_own || arm.merge_of != no_label || arm.continue_of != no_label) continue;
    header.merge = second;
    changed = true;
  }
  if (changed) analyze_control_flow(function);
  return changed;
}

}  // namespace kiln::ssa
