// Merged returns and folded branches leave switches with one target, and loops that never go round. Such a
// construct serves only to be broken out of.
#include <algorithm>

#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

bool runs_once(const Function& function, const Block& header) {
  if (!header.is_header() || header.targets.size() != 1) return false;
  return !header.is_loop_header() || !function.blocks[header.continue_target].is_reachable;
}

/// Whether a block is in that construct and in no other within it, and ends in a plain branch.
bool is_plainly_in(const Block& block, Label header) {
  return block.construct == header && !block.is_header() && block.targets.size() == 1;
}

bool needs_no_break(const std::vector<Block>& blocks, Label header) {
  const std::vector<Label>& exits = blocks[blocks[header].merge].predecessors;
  return exits.empty() ||
         (exits.size() == 1 && (exits[0] == header || is_plainly_in(blocks[exits[0]], header)));
}

/// Finds the `if` in `{ if (c) { a; break; } b; }`, which is `if (c) a; else b;`.
Label only_breaking_if(const Function& function, Label header) {
  const std::vector<Block>& blocks = function.blocks;
  const std::vector<Label>& exits = blocks[blocks[header].merge].predecessors;
  if (exits.size() != 2) return no_label;
  const Label inner = blocks[exits[0]].construct;
  if (inner == no_label || blocks[inner].construct != header || !is_plainly_in(blocks[exits[0]], inner))
    return no_label;
  const Block& branch = blocks[inner];
  if (!function.is_if(branch)) return no_label;
  const std::vector<Label>& onward = blocks[branch.merge].predecessors;
  const bool goes_on_plainly =
      onward.size() == 1 && (onward[0] == inner || is_plainly_in(blocks[onward[0]], inner));
  return goes_on_plainly && is_plainly_in(blocks[exits[1]], header) ? inner : no_label;
}

}  // namespace

bool dissolve_constructs(Function& function) {
  bool changed = false;
  for (Label label = 0; label < function.block_count(); ++label) {
    Block& header = function.blocks[label];
    if (!runs_once(function, header)) continue;
    if (!needs_no_break(function.blocks, label)) {
      const Label inner = only_breaking_if(function, label);
      if (inner == no_label) continue;
      function.blocks[inner].merge = header.merge;
    }
    header.drop_construct();
    function.branch(header, header.targets[0]);
    changed = true;
  }
  if (changed) analyze_control_flow(function);
  return changed;
}

}  // namespace kiln::ssa
