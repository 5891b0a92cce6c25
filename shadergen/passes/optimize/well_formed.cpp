// Modules from Kiln's own front ends are validated only after the optimizer, so it checks for itself the few
// rules without which a pass could go astray.
#include <algorithm>

#include "shadergen/passes/optimize/program.hpp"

namespace kiln::ssa {
namespace {

bool nests_properly(const std::vector<Block>& blocks, Label label) {
  const Block& block = blocks[label];
  if (block.construct != no_label && block.is_reachable && !blocks[block.construct].dominates(block))
    return false;
  const bool leads_back_only_to_loops = std::ranges::all_of(block.targets, [&](Label target) {
    return target > label || (target != 0 && blocks[target].is_loop_header() && label < blocks[target].merge);
  });
  if (!leads_back_only_to_loops) return false;
  if (!block.is_header()) return true;
  if (block.targets.empty() || block.merge <= label || blocks[block.merge].merge_of != label) return false;
  if (block.construct != no_label && block.merge > blocks[block.construct].merge) return false;
  if (!block.is_loop_header()) return true;
  return block.continue_target >= label && block.continue_target < block.merge &&
         blocks[block.continue_target].continue_of == label;
}

bool definitions_dominate_uses(const Function& function) {
  // One more than the label of its block, from the moment that a value is defined.
  LocalMap<Label> home(function);
  bool holds = true;
  const auto check = [&](Id value, const Block& user) {
    if (!is_local(value) || !user.is_reachable) return;
    holds &= home[value] != 0 && function.blocks[home[value] - 1].dominates(user);
  };
  for (const Id parameter : function.parameters) home[parameter] = 1;
  for (const Id variable : function.variables) {
    function[variable].for_each_id([&](Id operand) { holds &= !is_local(operand); });
    home[variable] = 1;
  }
  for (Label label = 0; label < function.block_count(); ++label) {
    function.for_each_node(function.blocks[label], [&](Id id, const Node& node) {
      if (node.op != Op::Phi) node.for_each_id([&](Id operand) { check(operand, function.blocks[label]); });
      home[id] = label + 1;
    });
  }
  for (const Block& block : function.blocks) {
    for (const Id id : block.phis) {
      const Node& phi = function[id];
      for (std::size_t at = 0; at < phi.operands.size(); at += 2)
        check(phi[at], function.blocks[phi[at + 1]]);
    }
  }
  return holds;
}

}  // namespace

bool is_well_formed(const Function& function) {
  for (Label label = 0; label < function.block_count(); ++label) {
    if (!nests_properly(function.blocks, label)) return false;
  }
  return function.blocks[0].phis.empty() && definitions_dominate_uses(function);
}

}  // namespace kiln::ssa
