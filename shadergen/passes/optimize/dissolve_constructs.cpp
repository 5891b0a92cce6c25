// Merged returns and folded branches leave switches with one target, and loops that never go round. Such a
// construct serves only to be broken out of.
#include <algorithm>

#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/dead_branches.hpp"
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

/// In `do { } while (false)`, makes what was the continue construct part of the body, and gives the loop a
/// continue target that nothing reaches. A `continue` would lose its target, so there must be none.
bool cut_unused_back_edge(Function& function, Label label) {
  const Block& header = function.blocks[label];
  if (!header.is_loop_header() || header.continue_target == label || header.predecessors.empty())
    return false;
  Block& latch = function.blocks[header.predecessors.back()];
  const std::vector<Label>& continues = function.blocks[header.continue_target].predecessors;
  if (constant_target(function, latch) != header.merge || continues.size() != 1 ||
      (continues[0] != label && !is_plainly_in(function.blocks[continues[0]], label)))
    return false;
  function.branch(latch, header.merge);
  const Label unreached = function.add_block();
  function.blocks[label].continue_target = unreached;
  return true;
}

bool cut_unused_back_edges(Function& function) {
  bool changed = false;
  for (Label label = function.block_count(); label-- > 0;) changed |= cut_unused_back_edge(function, label);
  if (changed) analyze_control_flow(function);
  return changed;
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
  bool changed = cut_unused_back_edges(function);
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
