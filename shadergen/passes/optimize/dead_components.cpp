#include "shadergen/passes/optimize/lanes.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {

bool remove_dead_components(Function& function) {
  Globals& globals = function.globals;
  const LocalMap<LaneMask> live = find_live_lanes(function);
  bool changed = false;
  function.for_each_node([&](Id id, const Node& node) {
    if (!builds_vector(node.op) || live.get(id) == 0 || globals.lanes(node.type) == 0) return;
    if (node.op == Op::CompositeInsert && lanes_read(function, node, 0, live.get(id)) == 0) {
      changed = true;
      return function.replace(id, node[1]);
    }
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      // An operand that stays for another's sake is as cheap as an OpUndef.
      if (node.is_literal(at) || !is_local(node[at]) || live.get(node[at]) != 0) continue;
      node.operands[at] = globals.undefined(function[node[at]].type);
      changed = true;
    }
  });
  if (changed) function.commit();
  return changed;
}

}  // namespace kiln::ssa
