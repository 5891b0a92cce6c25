#include "shadergen/passes/optimize/function.hpp"

#include <utility>

namespace kiln::ssa {

std::size_t Function::size() const {
  std::size_t count = variables.size();
  for (const Block& block : blocks) count += block.phis.size() + block.code.size() + 1;
  return count;
}

Id Function::add(Op op, Id type, Words operands, std::uint32_t line) {
  return add({.op = op,
              .type = type,
              .operands = globals.keep(operands),
              .literals = literals_of(op),
              .line = line});
}

Id Function::add_variable(Id pointee, const Node& like) {
  constexpr auto storage = spirv::StorageClass::Function;
  const Id variable =
      add(Op::Variable, globals.pointer_type(storage, pointee), std::array{word(storage)}, like.line);
  // A variable that holds device addresses must say whether they alias.
  const bool holds_addresses = globals.pointee(globals.without_arrays(pointee)) != 0;
  (*this)[variable].decorations =
      holds_addresses ? globals.only(spirv::Decoration::AliasedPointer) : globals.precision_of(like);
  variables.push_back(variable);
  return variable;
}

Label Function::add_block() {
  blocks.emplace_back().terminator = add(Op::Unreachable, 0, {});
  return block_count() - 1;
}

void Function::rewrite(Node& node, Op op, Words operands) {
  node.op = op;
  node.operands = globals.keep(operands);
  node.literals = literals_of(op);
}

void Function::branch(Block& block, Label target) const {
  Node& terminator = (*this)[block.terminator];
  terminator = {.op = Op::Branch, .line = terminator.line};
  block.targets = {target};
}

void Function::replace(Id node, Id value) {
  Node& replaced = (*this)[node];
  value = resolve(value);
  replaced.op = Op::Nop;
  replaced.replacement = value != node ? value : globals.undefined(replaced.type);
}

Id Function::follow_replacements(Id value) const {
  Id last = value;
  while ((*this)[last].replacement != 0) last = (*this)[last].replacement;
  while (value != last) value = std::exchange((*this)[value].replacement, last);
  return last;
}

void Function::commit() {
  const auto settle = [&](Id node_id) {
    const Node& node = (*this)[node_id];
    if (node.op == Op::Nop) return true;
    node.for_each_id([&](Id& operand) { operand = resolve(operand); });
    return false;
  };
  std::erase_if(variables, settle);
  for (Block& block : blocks) {
    std::erase_if(block.phis, settle);
    std::erase_if(block.code, settle);
    settle(block.terminator);
  }
}

}  // namespace kiln::ssa
