#include "shadergen/passes/optimize/variable_uses.hpp"

#include "shadergen/passes/optimize/effects.hpp"

namespace kiln::ssa {
namespace {

void survey_chain(const Globals& globals, const Node& chain, Id type, VariableUses& uses) {
  uses.has_chains = true;
  uses.is_plain &= chain.operands.size() > 1;
  for (std::size_t at = 1; at < chain.operands.size(); ++at) {
    const std::optional<spirv::Scalar> index = globals.scalar(chain[at]);
    if (!index || index->bits >= globals.shape(type).parts) {
      uses.has_dynamic_index = true;
      uses.has_dynamic_first_index |= at == 1;
      return;
    }
    type = globals.part_type(type, word(index->bits));
  }
  uses.is_plain &= type == globals.pointee(chain.type);
}

void survey_access(const Function& function, const Node& access, bool is_whole, VariableUses& uses) {
  // Types that do not agree stay for the validator to find.
  const Id type = access.op == Op::Load ? access.type : function[access[1]].type;
  uses.is_plain &= type == function.globals.pointee(function[access[0]].type);
  if (access.op == Op::Store) ++(is_whole ? uses.whole_stores : uses.partial_stores);
  if (access.op == Op::Load && is_whole) ++uses.whole_loads;
}

/// It holds data, and its decorations can be forgotten along with it.
bool is_plain_variable(const Globals& globals, const Node& node) {
  return node.op == Op::Variable && globals.shape(globals.pointee(node.type)).is_data &&
         !globals.has_trait(node, changes_unseen | other_trait);
}

}  // namespace

std::vector<Id> plain_privates(const Globals& globals) {
  std::vector<Id> privates;
  std::vector<bool> is_named(globals.bound());
  for (const Id id : globals.in_order()) {
    const Node& node = globals[id];
    if (node[0] == word(spirv::StorageClass::Private) && is_plain_variable(globals, node))
      privates.push_back(id);
    // By debug information, or as another variable's initializer.
    node.for_each_id([&](Id operand) { is_named[operand] = true; });
  }
  std::erase_if(privates, [&](Id id) { return is_named[id]; });
  return privates;
}

VariableSurvey::VariableSurvey(const Function& function) : variable(function), uses(function) {
  const Globals& globals = function.globals;
  for (const Id id : function.variables) {
    variable[id] = id;
    uses[id].is_plain = is_plain_variable(globals, function[id]);
  }
  const auto survey = [&](Id id, const Node& node, const Id& operand) {
    const Id root = variable.get(operand);
    if (root == 0) return;
    const bool is_address = &operand == node.operands.data();
    if (is_address && is_access_chain(node.op)) {
      variable[id] = root;
      if (operand == root)
        return survey_chain(globals, node, globals.pointee(function[root].type), uses[root]);
      uses[root].has_dynamic_index = true;
    } else if (is_address && is_ordinary_access(node)) {
      survey_access(function, node, operand == root, uses[root]);
    } else {
      uses[root].is_plain = false;
    }
  };
  // Phis come last, since they may use a pointer that is made further on.
  for (const bool phis : {false, true}) {
    for (const Block& block : function.blocks) {
      const auto visit = [&](Id id) {
        const Node& node = function[id];
        node.for_each_id([&](const Id& operand) { survey(id, node, operand); });
      };
      for (const Id id : phis ? block.phis : block.code) visit(id);
      if (!phis) visit(block.terminator);
    }
  }
}

}  // namespace kiln::ssa
