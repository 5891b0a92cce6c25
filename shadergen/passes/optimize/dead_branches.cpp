#include "shadergen/passes/optimize/dead_branches.hpp"

#include <algorithm>

namespace kiln::ssa {
namespace {

Label case_for(const Block& block, const Node& terminator, std::uint64_t selector) {
  for (std::size_t target = 1; target < block.targets.size(); ++target) {
    const Words literal = case_literal(terminator, block, target);
    if (literal[0] == word(selector) && (literal.size() == 1 || literal[1] == word(selector >> 32)))
      return block.targets[target];
  }
  return block.targets[0];
}

/// A conditional branch may leave an `if` early, but only while that is a construct.
bool has_conditional_exit(const Function& function, Label header) {
  return std::ranges::any_of(function.blocks[function.blocks[header].merge].predecessors, [&](Label parent) {
    return parent != header && function.blocks[parent].targets.size() > 1;
  });
}

}  // namespace

Label constant_target(const Function& function, const Block& block) {
  if (block.targets.size() < 2) return no_label;
  const Node& terminator = function[block.terminator];
  const std::optional<spirv::Scalar> condition = function.globals.scalar(terminator[0]);
  if (!condition) return no_label;
  if (terminator.op == Op::Switch) return case_for(block, terminator, condition->bits);
  return block.targets[condition->bits != 0 ? 0 : 1];
}

bool fold_branch(Function& function, Label label) {
  Block& block = function.blocks[label];
  const Label taken = constant_target(function, block);
  if (taken == no_label) return false;
  if (Node& terminator = function[block.terminator]; terminator.op == Op::Switch) {
    // It stays a switch for the sake of its breaks, until dissolve_constructs finds that it has none.
    block.targets = {taken};
    terminator.operands = terminator.operands.first(1);
    return true;
  }
  // A loop must keep its back edge.
  if (std::ranges::any_of(block.targets, [&](Label other) { return other <= label && other != taken; }))
    return false;
  if (block.is_header() && !block.is_loop_header()) {
    if (has_conditional_exit(function, label)) return false;
    block.drop_construct();
  }
  function.branch(block, taken);
  return true;
}

}  // namespace kiln::ssa
