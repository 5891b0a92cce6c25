// A function as blocks of nodes, which passes edit in place.
#pragma once

#include <cstdint>
#include <vector>

#include "shadergen/passes/optimize/globals.hpp"

namespace kiln::ssa {

/// A block's place in its function. The second operand of each of an OpPhi's pairs is one.
using Label = std::uint32_t;
inline constexpr Label no_label = ~Label{0};

struct Block {
  std::vector<Id> phis;
  std::vector<Id> code;
  /// It has no labels among its operands: a switch has its selector and its literals.
  Id terminator = 0;
  /// In the terminator's order, with repeats.
  std::vector<Label> targets;
  /// These three stand for the merge instruction, if the block heads a construct.
  Label merge = no_label;
  Label continue_target = no_label;
  Words control;

  // The rest is what analyze_control_flow last found.

  /// Rising, once each.
  std::vector<Label> predecessors;
  /// False for an empty block that stays only because a header names it.
  bool is_reachable = true;
  bool is_in_continue_construct = false;
  /// The header of the innermost construct around it. For a header, that is not its own.
  Label construct = no_label;
  /// How many constructs are around it.
  std::uint32_t depth = 0;
  /// The headers that name it.
  Label merge_of = no_label;
  Label continue_of = no_label;
  Label dominator = 0;
  /// Its place in a preorder walk of the dominator tree, and the size of its subtree.
  std::uint32_t preorder = 0;
  std::uint32_t dominated = 1;

  [[nodiscard]] bool is_header() const { return merge != no_label; }
  [[nodiscard]] bool is_loop_header() const { return continue_target != no_label; }
  /// The SelectionControl or LoopControl mask.
  [[nodiscard]] Word hints() const { return control.empty() ? 0 : control[0]; }
  [[nodiscard]] bool dominates(const Block& other) const { return other.preorder - preorder < dominated; }
  void drop_construct() { merge = continue_target = no_label; }
};

/// The words that choose a switch's target, from the second on. The first target is the default.
[[nodiscard]] inline Words case_literal(const Node& terminator, const Block& block, std::size_t target) {
  const std::size_t width = terminator.from(1).size() / (block.targets.size() - 1);
  return terminator.from(1).subspan((target - 1) * width, width);
}

/// There are no lists of uses. A pass replaces values as it sweeps, and `commit` then brings all their uses
/// up to date in one more sweep, which keeps every pass linear.
class Function {
 public:
  Function(Globals& shared, Id own_id) : globals(shared), id(own_id) {}

  Globals& globals;
  /// Of its OpFunction, which is a global.
  Id id;
  bool is_entry_point = false;
  /// It stays though nothing calls it: it is an entry point, or a global names it.
  bool is_root = false;
  /// It returns in at most one place, which is outside all constructs.
  bool has_one_exit = false;
  std::vector<Id> parameters;
  std::vector<Id> variables;
  /// Adding one moves the others.
  std::vector<Block> blocks;

  /// Takes globals too.
  Node& operator[](Id value) const { return is_local(value) ? nodes_[value ^ local_bit] : globals[value]; }
  /// How many nodes it has ever had.
  [[nodiscard]] std::uint32_t node_count() const { return nodes_.size(); }
  /// How many are in its blocks now.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Label block_count() const { return word(blocks.size()); }

  /// Whether a block heads a selection with two arms.
  [[nodiscard]] bool is_if(const Block& block) const {
    return block.is_header() && !block.is_loop_header() &&
           (*this)[block.terminator].op == Op::BranchConditional;
  }

  /// These make a node that is in no block yet.
  Id add(const Node& node) { return nodes_.add(node) | local_bit; }
  Id add(Op op, Id type, Words operands, std::uint32_t line = 0);
  /// It is as precise as `like`, and on its line.
  Id add_variable(Id pointee, const Node& like);
  /// An empty block that ends in OpUnreachable.
  Label add_block();

  /// Makes a node another instruction with the same result.
  void rewrite(Node& node, Op op, Words operands);
  /// Ends a block with an OpBranch.
  void branch(Block& block, Label target) const;
  void remove(Id node) const { (*this)[node].op = Op::Nop; }
  /// Removes a node, and has another value stand for it.
  void replace(Id node, Id value);
  /// The value that stands for this one now.
  [[nodiscard]] Id resolve(Id value) const {
    return is_local(value) && (*this)[value].replacement != 0 ? follow_replacements(value) : value;
  }
  /// Takes removed nodes out of their blocks, and resolves all operands.
  void commit();

  /// Calls `visit(id, node)` for a block's phis, code and terminator, in order.
  template <class Visit>
  void for_each_node(const Block& block, const Visit& visit) const {
    for (const Id node : block.phis) visit(node, (*this)[node]);
    for (const Id node : block.code) visit(node, (*this)[node]);
    visit(block.terminator, (*this)[block.terminator]);
  }

  /// The same for the parameters, the variables and all blocks.
  template <class Visit>
  void for_each_node(const Visit& visit) const {
    for (const Id node : parameters) visit(node, (*this)[node]);
    for (const Id node : variables) visit(node, (*this)[node]);
    for (const Block& block : blocks) for_each_node(block, visit);
  }

 private:
  [[nodiscard]] Id follow_replacements(Id value) const;

  NodeList nodes_;
};

/// A value for each of a function's own nodes.
template <class T>
class LocalMap {
 public:
  explicit LocalMap(const Function& function) : values_(function.node_count()) {}

  /// Takes a local id. One that is newer than the map moves the values.
  T& operator[](Id id) {
    if ((id ^ local_bit) >= values_.size()) values_.resize((id ^ local_bit) + 1);
    return values_[id ^ local_bit];
  }
  /// Takes any id.
  [[nodiscard]] T get(Id id) const {
    return (id ^ local_bit) < values_.size() ? values_[id ^ local_bit] : T{};
  }

 private:
  std::vector<T> values_;
};

}  // namespace kiln::ssa
