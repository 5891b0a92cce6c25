#include <unordered_map>

#include "shadergen/passes/optimize/effects.hpp"
#include "shadergen/passes/optimize/passes.hpp"
#include "shadergen/passes/optimize/variable_uses.hpp"

namespace kiln::ssa {
namespace {

using spirv::StorageClass;

/// Rules out the variables that the function uses in a way that their storage class bears on.
void rule_out_escaping(const Function& function, std::vector<bool>& movable) {
  function.for_each_node([&](Id, const Node& node) {
    const bool takes_any_storage = is_access_chain(node.op) || is_ordinary_access(node);
    node.for_each_id([&](const Id& operand) {
      const Id variable = variable_of(function, operand);
      if (is_local(variable) || !movable[variable]) return;
      // Any other function may run more than once, and find what it left there.
      movable[variable] = function.is_entry_point && takes_any_storage && &operand == node.operands.data();
    });
  });
}

void move_into(Function& function, const std::vector<bool>& movable) {
  Globals& globals = function.globals;
  const auto retype = [&](Node& pointer) {
    pointer.type = globals.pointer_type(StorageClass::Function, globals.pointee(pointer.type));
  };
  std::unordered_map<Id, Id> locals;
  const auto local_for = [&](Id global) {
    Id& local = locals[global];
    if (local != 0) return local;
    Node variable = globals[global];
    variable.operands = globals.keep(variable.operands);
    variable.operands[0] = word(StorageClass::Function);
    retype(variable);
    return local = function.variables.emplace_back(function.add(variable));
  };
  for (const Block& block : function.blocks) {
    for (const Id id : block.code) {
      Node& node = function[id];
      if (node.is_literal(0) || node.operands.empty()) continue;
      if (node[0] < movable.size() && movable[node[0]]) node.operands[0] = local_for(node[0]);
      const bool is_stale = is_access_chain(node.op) && storage_of(function, id) == StorageClass::Private &&
                            storage_of(function, node[0]) == StorageClass::Function;
      if (is_stale) retype(node);
    }
  }
}

}  // namespace

void localize_privates(Program& program) {
  const std::vector<Id> privates = plain_privates(program.globals);
  if (privates.empty()) return;
  std::vector<bool> movable(program.globals.bound());
  for (const Id id : privates) movable[id] = true;
  for (const std::unique_ptr<Function>& function : program.functions) rule_out_escaping(*function, movable);
  for (const std::unique_ptr<Function>& function : program.functions) {
    if (function->is_entry_point) move_into(*function, movable);
  }
}

}  // namespace kiln::ssa
