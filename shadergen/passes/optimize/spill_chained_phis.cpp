// In `for (...) { last = now; now += step; }`, the phi of `last` takes the phi of `now`. Mesa 22 may then
// give it the next iteration's value, unless it is a scalar. It gets the same loop right with a variable.
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

/// What comes around the loop. Its back edge is a header's last predecessor.
Id carried_value(const Node& phi) { return phi[phi.operands.size() - 2]; }

/// Makes the phi a load from a new variable, and returns the store that is to follow the header's loads.
Id spill(Function& function, Node& phi) {
  const Id variable = function.add_variable(phi.type, phi);
  const auto store = [&](Id value) { return function.add(Op::Store, 0, std::array{variable, value}); };
  for (std::size_t at = 0; at + 2 < phi.operands.size(); at += 2) {
    Block& parent = function.blocks[phi[at + 1]];
    if (parent.is_reachable) parent.code.push_back(store(phi[at]));
  }
  const Id carried = carried_value(phi);
  function.rewrite(phi, Op::Load, std::array{variable});
  return store(carried);
}

}  // namespace

void spill_chained_phis(Function& function) {
  LocalMap<const Block*> header_of(function);
  for (Block& header : function.blocks) {
    if (!header.is_loop_header()) continue;
    for (const Id id : header.phis) header_of[id] = &header;
    std::vector<Id> loads;
    std::vector<Id> stores;
    for (const Id id : header.phis) {
      Node& phi = function[id];
      if (function.globals.shape(phi.type).parts == 0 || header_of.get(carried_value(phi)) != &header)
        continue;
      loads.push_back(id);
      stores.push_back(spill(function, phi));
    }
    std::erase_if(header.phis, [&](Id id) { return function[id].op == Op::Load; });
    header.code.insert(header.code.begin(), stores.begin(), stores.end());
    header.code.insert(header.code.begin(), loads.begin(), loads.end());
  }
}

}  // namespace kiln::ssa
