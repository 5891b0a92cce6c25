// To index a constant array, a compiler copies it into a variable at each use. Inlining makes many more
// copies.
#include <map>

#include "shadergen/passes/optimize/passes.hpp"
#include "shadergen/passes/optimize/variable_uses.hpp"

namespace kiln::ssa {

void share_constant_tables(Function& function) {
  if (function.variables.empty()) return;
  const Globals& globals = function.globals;
  VariableSurvey survey(function);
  // A load that comes before any store may give anything, and so may give the constant.
  LocalMap<Id> contents(function);
  for (const Id id : function.variables) contents[id] = function[id][1];
  std::vector<Id> stores;
  function.for_each_node([&](Id id, const Node& node) {
    const Id variable = node.op == Op::Store ? survey.variable.get(node[0]) : 0;
    if (variable == 0) return;
    if (contents[variable] == 0) contents[variable] = node[1];
    survey.uses[variable].is_plain &= node[0] == variable && node[1] == contents[variable];
    stores.push_back(id);
  });

  const auto is_table = [&](Id id) { return survey.uses[id].is_plain && globals.is_constant(contents[id]); };
  for (const Id store : stores) {
    if (is_table(survey.variable[function[store][0]])) function.remove(store);
  }
  std::map<std::pair<Id, bool>, Id> tables;
  for (const Id id : function.variables) {
    if (!is_table(id)) continue;
    Node& variable = function[id];
    const auto [table, is_first] =
        tables.try_emplace({contents[id], globals.has_trait(variable, relaxed_precision)}, id);
    if (is_first) {
      function.rewrite(variable, Op::Variable, std::array{variable[0], contents[id]});
    } else {
      function.replace(id, table->second);
    }
  }
  function.commit();
}

}  // namespace kiln::ssa
