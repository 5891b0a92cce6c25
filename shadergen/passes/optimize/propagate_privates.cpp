// Shaders often keep their settings in globals that are not `const`. Knowing those before inlining spares it
// the code that they switch off, and serves the functions that stay.
#include "shadergen/passes/optimize/effects.hpp"
#include "shadergen/passes/optimize/passes.hpp"
#include "shadergen/passes/optimize/variable_uses.hpp"

namespace kiln::ssa {
namespace {

struct Setting {
  bool is_constant = false;
  /// 0 until a store or an initializer is met.
  Id value = 0;
  /// It has an initializer, or an entry point sets it outside all branches. Shaders do read globals that they
  /// have not set, and count on the 0 that most drivers give: a flag must not be true before it is raised.
  bool is_initialized = false;
};

void survey_settings(const Function& function, const Block& block, std::vector<Setting>& settings) {
  const bool always_runs = function.is_entry_point && block.construct == no_label;
  function.for_each_node(block, [&](Id, const Node& node) {
    node.for_each_id([&](const Id& operand) {
      const Id variable = variable_of(function, operand);
      if (is_local(variable) || !settings[variable].is_constant) return;
      Setting& setting = settings[variable];
      setting.is_constant =
          &operand == node.operands.data() && (is_access_chain(node.op) || is_ordinary_access(node));
      if (node.op != Op::Store) return;
      if (setting.value == 0) setting.value = node[1];
      setting.is_constant &= operand == variable && node[1] == setting.value;
      setting.is_initialized |= always_runs;
    });
  });
}

/// The constant that a load gives, or 0.
Id loaded_setting(const Function& function, const Node& load, const std::vector<Setting>& settings) {
  Globals& globals = function.globals;
  const Node& pointer = function[load[0]];
  const bool is_chain = is_access_chain(pointer.op);
  const Id variable = is_chain ? pointer[0] : load[0];
  const Setting setting = variable < settings.size() ? settings[variable] : Setting{};
  if (!setting.is_constant || !setting.is_initialized || globals.is_pinned(load)) return 0;
  Id value = setting.value;
  for (const Id operand : is_chain ? pointer.from(1) : Words()) {
    const std::optional<spirv::Scalar> index = globals.scalar(operand);
    value = index && index->bits == word(index->bits) ? globals.constant_part(value, word(index->bits)) : 0;
  }
  return globals.is_constant(value) && globals[value].type == load.type ? value : 0;
}

}  // namespace

void propagate_privates(Program& program) {
  const Globals& globals = program.globals;
  std::vector<Setting> settings(globals.bound());
  const std::vector<Id> privates = plain_privates(globals);
  if (privates.empty()) return;
  for (const Id id : privates) settings[id] = {true, globals[id][1], globals[id][1] != 0};
  for (const std::unique_ptr<Function>& function : program.functions) {
    for (const Block& block : function->blocks) survey_settings(*function, block, settings);
  }
  // A load that comes before any store may give anything, and so may give the constant.
  for (const std::unique_ptr<Function>& function : program.functions) {
    function->for_each_node([&](Id id, const Node& node) {
      const Id value = node.op == Op::Load ? loaded_setting(*function, node, settings) : 0;
      if (value != 0) function->replace(id, value);
    });
    function->commit();
  }
}

}  // namespace kiln::ssa
