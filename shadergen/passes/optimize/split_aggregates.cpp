#include <unordered_map>

#include "shadergen/passes/optimize/effects.hpp"
#include "shadergen/passes/optimize/passes.hpp"
#include "shadergen/passes/optimize/variable_uses.hpp"

namespace kiln::ssa {
namespace {

bool is_worth_splitting(const Function& function, const Node& variable, const VariableUses& uses) {
  const Globals& globals = function.globals;
  if (!uses.is_plain || !uses.has_chains || uses.has_dynamic_first_index) return false;
  const Id type = globals.pointee(variable.type);
  if (globals[type].op == Op::TypeVector || (variable[1] != 0 && !globals.is_constant(variable[1])))
    return false;
  if (uses.whole_loads + uses.whole_stores != 0 && globals.shape(type).leaves > max_leaves) return false;
  // What is set once, as a whole, does as well as one value.
  const bool is_matrix = globals[type].op == Op::TypeMatrix;
  return uses.partial_stores != 0 || uses.has_dynamic_index || (uses.whole_stores > 1 && !is_matrix);
}

class AggregateSplitter {
 public:
  explicit AggregateSplitter(Function& function)
      : function_(function), globals_(function.globals), is_split_(function) {}

  bool split() {
    const VariableSurvey survey(function_);
    std::vector<Id> variables;
    for (const Id id : function_.variables) {
      is_split_[id] = word(is_worth_splitting(function_, function_[id], survey.uses.get(id)));
      if (is_split_[id] != 0) variables.push_back(id);
    }
    if (variables.empty()) return false;
    for (Block& block : function_.blocks) {
      code_.clear();
      for (const Id id : block.code) {
        rewrite(id, function_[id]);
        code_.push_back(id);
      }
      block.code = code_;
    }
    for (const Id id : variables) function_.remove(id);
    function_.commit();
    return true;
  }

 private:
  /// Only the parts that are used get a variable, so a large array costs no more than its uses.
  Id part_of(Id whole, Word index) {
    Id& part = parts_[std::uint64_t{whole} << 32 | index];
    if (part != 0) return part;
    const Node& variable = function_[whole];
    part = function_.add_variable(globals_.part_type(globals_.pointee(variable.type), index), variable);
    if (const Id initializer = globals_.constant_part(variable[1], index))
      function_.rewrite(function_[part], Op::Variable, std::array{variable[0], initializer});
    return part;
  }

  Id emit(Op op, Id type, Words operands, const Node& like) {
    const Id id = code_.emplace_back(function_.add(op, type, operands, like.line));
    if (type != 0) function_[id].decorations = globals_.precision_of(like);
    return id;
  }

  void rewrite(Id id, Node& node) {
    const Id whole = node[0];
    if (node.is_literal(0) || is_split_.get(whole) == 0) return;
    if (is_access_chain(node.op)) {
      const Id part = part_of(whole, word(globals_.scalar(node[1])->bits));
      if (node.operands.size() == 2) return function_.replace(id, part);
      node.operands = node.operands.subspan(1);
      node.operands[0] = part;
      return;
    }
    const Id type = globals_.pointee(function_[whole].type);
    std::vector<Id> values;
    for (Word index = 0; index < globals_.shape(type).parts; ++index) {
      const Id part = part_of(whole, index);
      const Id part_type = globals_.part_type(type, index);
      if (node.op == Op::Load) {
        values.push_back(emit(Op::Load, part_type, std::array{part}, node));
      } else {
        const Id value = emit(Op::CompositeExtract, part_type, std::array{node[1], index}, function_[whole]);
        function_[value].line = node.line;
        emit(Op::Store, 0, std::array{part, value}, node);
      }
    }
    if (node.op == Op::Store) return function_.remove(id);
    function_.rewrite(node, Op::CompositeConstruct, values);
  }

  Function& function_;
  Globals& globals_;
  LocalMap<Word> is_split_;
  /// By variable and index.
  std::unordered_map<std::uint64_t, Id> parts_;
  std::vector<Id> code_;
};

}  // namespace

bool split_aggregates(Function& function) {
  return !function.variables.empty() && AggregateSplitter(function).split();
}

}  // namespace kiln::ssa
