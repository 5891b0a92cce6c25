// Blocks come in an order that has definitions before uses, so one sweep carries a constant through any
// length of arithmetic, branches and phis. Only what comes around a loop waits for the next.
#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/dead_branches.hpp"
#include "shadergen/passes/optimize/fold.hpp"
#include "shadergen/passes/optimize/passes.hpp"
#include "shadergen/passes/optimize/value_table.hpp"

namespace kiln::ssa {
namespace {

class Simplifier {
 public:
  explicit Simplifier(Function& function)
      : function_(function), values_(function), memory_(function), is_reached_(function.blocks.size()) {}

  bool simplify() {
    is_reached_[0] = true;
    bool lost_edges = false;
    Label previous = no_label;
    for (Label label = 0; label < function_.block_count(); ++label) {
      if (!is_reached_[label]) continue;
      const Block& block = function_.blocks[label];
      if (block.predecessors.size() != 1 || block.predecessors[0] != previous) memory_.forget();
      function_.for_each_node(block, [&](Id id, Node& node) { visit(id, node, label); });
      lost_edges |= fold_branch(function_, label);
      for (const Label target : block.targets) is_reached_[target] = true;
      previous = label;
    }
    if (changed_) function_.commit();
    if (lost_edges) analyze_control_flow(function_);
    return changed_ || lost_edges;
  }

 private:
  void visit(Id id, Node& node, Label label) {
    node.for_each_id([&](Id& operand) { operand = function_.resolve(operand); });
    const Id value =
        node.op == Op::Phi ? simplify_phi(id, node, label) : simplify_instruction(id, node, label);
    // Rules need not mind that an operand may differ from the result in its type, if only by its sign.
    if (value == 0 || function_[value].type != node.type) return;
    function_.replace(id, value);
    changed_ = true;
  }

  [[nodiscard]] bool is_taken(Label from, Label to) const {
    const Block& parent = function_.blocks[from];
    if (from >= to) return parent.is_reachable;
    return is_reached_[from] && (parent.targets.size() > 1 || parent.targets[0] == to);
  }

  Id simplify_phi(Id id, const Node& phi, Label label) {
    if (function_.globals.is_pinned(phi)) return 0;
    Id only = 0;
    for (std::size_t at = 0; at < phi.operands.size(); at += 2) {
      if (phi[at] == id || phi[at] == only || !is_taken(phi[at + 1], label)) continue;
      if (only != 0) return values_.find_or_add(id, label, Effect::none);
      only = phi[at];
    }
    return only;
  }

  Id fold(Id id, Node& node) {
    for (const Id value : {fold_composites(function_, id, node), fold_constants(function_, node)}) {
      if (value != 0) return value;
    }
    return fold_identities(function_, node);
  }

  Id simplify_instruction(Id id, Node& node, Label label) {
    const Effect effect = effect_of(function_, node);
    const bool is_pinned = function_.globals.is_pinned(node);
    if (effect == Effect::side_effect) {
      if (node.op == Op::Store) {
        memory_.store(node);
      } else if (id != function_.blocks[label].terminator) {
        memory_.forget();
      }
      return 0;
    }
    if (effect == Effect::reads_memory) {
      if (is_pinned) return 0;
      if (node.op == Op::CopyObject) return node[0];
      return node.op == Op::Load ? memory_.load(id, node) : 0;
    }
    const Id folded = effect == Effect::none && !is_pinned ? fold(id, node) : 0;
    return folded != 0 && function_[folded].type == node.type ? folded
                                                              : values_.find_or_add(id, label, effect);
  }

  Function& function_;
  ValueTable values_;
  MemoryContents memory_;
  /// By block: some branch that is still taken leads there.
  std::vector<bool> is_reached_;
  bool changed_ = false;
};

}  // namespace

bool simplify(Function& function) { return Simplifier(function).simplify(); }

}  // namespace kiln::ssa
