// SSA construction after Cytron and others: phis go on the iterated dominance frontier of a variable's
// stores, and a walk of the dominator tree then hands each load the value that reaches it. A constant access
// chain becomes an extract or an insert.
#include <algorithm>
#include <utility>

#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/effects.hpp"
#include "shadergen/passes/optimize/passes.hpp"
#include "shadergen/passes/optimize/variable_uses.hpp"

namespace kiln::ssa {
namespace {

/// SSA form can be quadratic, as when many variables meet many breaks. A variable stays in memory if its phis
/// would have more operands than these allow.
constexpr std::size_t free_phi_operands = 256;
constexpr std::size_t phi_operands_per_store = 16;

std::vector<std::vector<Label>> dominance_frontiers(const std::vector<Block>& blocks) {
  std::vector<std::vector<Label>> frontiers(blocks.size());
  for (Label join = 0; join < blocks.size(); ++join) {
    if (blocks[join].predecessors.size() < 2) continue;
    for (Label at : blocks[join].predecessors) {
      if (!blocks[at].is_reachable) continue;
      for (; at != blocks[join].dominator && (frontiers[at].empty() || frontiers[at].back() != join);
           at = blocks[at].dominator)
        frontiers[at].push_back(join);
    }
  }
  return frontiers;
}

class Promoter {
 public:
  explicit Promoter(Function& function)
      : function_(function),
        globals_(function.globals),
        blocks_(function.blocks),
        survey_(function),
        numbers_(function) {}

  bool promote() {
    for (const Id id : function_.variables) {
      const VariableUses uses = survey_.uses.get(id);
      const Id type = globals_.pointee(function_[id].type);
      if (!uses.is_plain || uses.has_dynamic_index) continue;
      if (uses.partial_stores != 0 && globals_.shape(type).leaves > max_leaves) continue;
      variables_.push_back({.id = id, .type = type, .value = function_[id][1]});
      numbers_[id] = word(variables_.size());
    }
    if (variables_.empty()) return false;
    order_ = dominator_preorder(function_);
    find_stores();
    if (!place_phis()) return false;
    rename();
    function_.commit();
    return true;
  }

 private:
  struct Variable {
    Id id;
    Id type;
    /// At the point that the walk has reached. 0 is undefined.
    Id value;
    bool is_accessed = false;
    /// A block that sets the whole variable before any use, and dominates all uses. No phi outside its
    /// subtree could be live, which prunes nearly all dead ones without an analysis of liveness.
    Label scope = no_label;
    std::vector<Label> stores{};
  };

  struct NewPhi {
    Variable* variable;
    Id phi;
  };

  Variable* variable_at(Id pointer) {
    const Word number = numbers_.get(survey_.variable.get(pointer));
    return number == 0 ? nullptr : &variables_[number - 1];
  }

  void find_stores() {
    for (const Label label : order_) {
      for (const Id id : blocks_[label].code) {
        const Node& node = function_[id];
        Variable* variable = node.op == Op::Load || node.op == Op::Store ? variable_at(node[0]) : nullptr;
        if (variable != nullptr) note_access(*variable, node, label);
      }
    }
  }

  void note_access(Variable& variable, const Node& access, Label label) {
    if (!std::exchange(variable.is_accessed, true)) {
      if (access.op == Op::Store && access[0] == variable.id) variable.scope = label;
    } else if (variable.scope != no_label && !blocks_[variable.scope].dominates(blocks_[label])) {
      variable.scope = no_label;
    }
    if (access.op == Op::Store && (variable.stores.empty() || variable.stores.back() != label))
      variable.stores.push_back(label);
  }

  /// False if the variable needs too many phis.
  bool find_joins(const Variable& variable, std::vector<Label>& joins) {
    const std::size_t budget = free_phi_operands + phi_operands_per_store * variable.stores.size();
    std::size_t cost = 0;
    joins.clear();
    const auto add_frontier = [&](Label label) {
      for (const Label join : frontiers_[label]) {
        const bool is_in_scope = variable.scope == no_label ||
                                 (join != variable.scope && blocks_[variable.scope].dominates(blocks_[join]));
        if (!is_in_scope || std::exchange(latest_phi_[join], variable.id) == variable.id) continue;
        joins.push_back(join);
        cost += blocks_[join].predecessors.size();
      }
    };
    for (const Label label : variable.stores) add_frontier(label);
    for (std::size_t at = 0; at < joins.size() && cost <= budget; ++at) add_frontier(joins[at]);
    return cost <= budget;
  }

  bool place_phis() {
    frontiers_ = dominance_frontiers(blocks_);
    latest_phi_.resize(blocks_.size());
    new_phis_.resize(blocks_.size());
    bool has_any = false;
    std::vector<Label> joins;
    for (Variable& variable : variables_) {
      if (!find_joins(variable, joins)) {
        numbers_[variable.id] = 0;
        continue;
      }
      has_any = true;
      function_.remove(variable.id);
      for (const Label join : joins) {
        const Id phi = function_.add({.op = Op::Phi,
                                      .type = variable.type,
                                      .operands = globals_.allocate(2 * blocks_[join].predecessors.size()),
                                      .literals = literals_of(Op::Phi),
                                      .decorations = globals_.precision_of(function_[variable.id])});
        blocks_[join].phis.push_back(phi);
        new_phis_[join].push_back({&variable, phi});
      }
    }
    return has_any;
  }

  Id value_of(const Variable& variable) {
    return variable.value != 0 ? variable.value : globals_.undefined(variable.type);
  }
  void assign(Variable& variable, Id value) {
    history_.emplace_back(&variable, std::exchange(variable.value, value));
  }

  void rename() {
    // The blocks that dominate the current one, each with the length of the history before it.
    std::vector<std::pair<Label, std::size_t>> path;
    for (const Label label : order_) {
      const Block& block = blocks_[label];
      for (; !path.empty() && !blocks_[path.back().first].dominates(block); path.pop_back()) {
        for (; history_.size() > path.back().second; history_.pop_back())
          history_.back().first->value = history_.back().second;
      }
      path.emplace_back(label, history_.size());
      for (const NewPhi& added : new_phis_[label]) assign(*added.variable, added.phi);
      for (const Id id : block.code) rewrite(id, function_[id]);
      for (const Label target : block.targets) feed_phis(label, target);
    }
  }

  void feed_phis(Label from, Label to) {
    const std::vector<Label>& parents = blocks_[to].predecessors;
    const auto at = 2 * static_cast<std::size_t>(std::ranges::lower_bound(parents, from) - parents.begin());
    for (const NewPhi& added : new_phis_[to]) {
      const std::span<Word> pair = function_[added.phi].operands.subspan(at);
      pair[0] =
          blocks_[from].is_reachable ? value_of(*added.variable) : globals_.undefined(added.variable->type);
      pair[1] = from;
    }
  }

  /// Rewrites a node as `op`, with these operands and then the indices of an access chain.
  void rewrite_with_path(Node& node, Op op, std::initializer_list<Id> leading) {
    operands_ = leading;
    for (const Id index : function_[node[0]].from(1)) operands_.push_back(word(globals_.scalar(index)->bits));
    function_.rewrite(node, op, operands_);
  }

  void rewrite(Id id, Node& node) {
    Variable* variable = node.is_literal(0) ? nullptr : variable_at(node[0]);
    if (variable == nullptr) return;
    const bool is_whole = node[0] == variable->id;
    if (is_access_chain(node.op)) {
      function_.remove(id);
    } else if (node.op == Op::Store && is_whole) {
      assign(*variable, node[1]);
      function_.remove(id);
    } else if (node.op == Op::Store) {
      rewrite_with_path(node, Op::CompositeInsert, {node[1], value_of(*variable)});
      node.type = variable->type;
      node.decorations = globals_.precision_of(function_[variable->id]);
      assign(*variable, id);
    } else if (!is_whole) {
      rewrite_with_path(node, Op::CompositeExtract, {value_of(*variable)});
    } else if (globals_.is_pinned(node)) {
      function_.rewrite(node, Op::CopyObject, std::array{value_of(*variable)});
    } else {
      function_.replace(id, value_of(*variable));
    }
  }

  Function& function_;
  Globals& globals_;
  std::vector<Block>& blocks_;
  const VariableSurvey survey_;
  /// One more than a variable's place in the list, while it is to be promoted.
  LocalMap<Word> numbers_;
  std::vector<Variable> variables_;
  std::vector<Label> order_;
  /// These three are by block.
  std::vector<std::vector<Label>> frontiers_;
  std::vector<Id> latest_phi_;
  std::vector<std::vector<NewPhi>> new_phis_;
  /// Each assignment on the way to the current block, with the value before it.
  std::vector<std::pair<Variable*, Id>> history_;
  std::vector<Word> operands_;
};

}  // namespace

bool promote_variables(Function& function) {
  return !function.variables.empty() && Promoter(function).promote();
}

}  // namespace kiln::ssa
