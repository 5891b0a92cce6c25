#include "shadergen/passes/optimize/block_copier.hpp"

namespace kiln::ssa {

Label BlockCopier::copy(Label first, Label end, Function& destination) {
  const Label start = destination.block_count();
  const auto relabel = [&](Label& label) {
    if (label >= first && label < end) label += start - first;
  };
  const auto duplicate = [&](Id& id) {
    Node node = source_[id];
    node.operands = destination.globals.keep(node.operands);
    const Id copy = destination.add(node);
    copies_[id] = copy;
    id = copy;
  };
  for (Label label = first; label < end; ++label) {
    const Block& original = source_.blocks[label];
    Block block;
    block.phis = original.phis;
    block.code = original.code;
    block.terminator = original.terminator;
    block.targets = original.targets;
    block.merge = original.merge;
    block.continue_target = original.continue_target;
    block.control = original.control;
    for (Id& id : block.phis) duplicate(id);
    for (Id& id : block.code) duplicate(id);
    duplicate(block.terminator);
    for (Label& target : block.targets) relabel(target);
    relabel(block.merge);
    relabel(block.continue_target);
    destination.blocks.push_back(std::move(block));
  }
  for (Label label = start; label < destination.block_count(); ++label) {
    destination.for_each_node(destination.blocks[label], [&](Id, const Node& node) {
      node.for_each_id([&](Id& operand) { operand = copy_of(operand); });
      if (node.op != Op::Phi) return;
      for (std::size_t at = 1; at < node.operands.size(); at += 2) relabel(node.operands[at]);
    });
  }
  return start;
}

}  // namespace kiln::ssa
