// A whole module in the optimizer's form, and the ways into and out of it.
#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>

#include "shadergen/passes/optimize/function.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::ssa {

struct Entry {
  spirv::ExecutionModel model;
  Id function;
  std::string_view name;
  std::vector<Id> interface;
};

struct Program {
  explicit Program(const spirv::Module& module) : input(module) {}

  /// It must outlive the program. Capabilities, extensions and names stay there.
  const spirv::Module& input;
  Globals globals;
  std::vector<Entry> entries;
  std::vector<Node> execution_modes;
  /// OpSource and its kin.
  std::vector<Node> sources;
  /// The operands of each OpLine. The first is for nodes that have none.
  std::vector<std::array<Word, 3>> lines{{}};
  /// Each comes after all that it calls.
  std::vector<std::unique_ptr<Function>> functions;
};

/// Reads the functions that the entry points reach. Any module that spirv::parse takes is safe to pass. It
/// fails if an instruction is newer than Kiln's tables, or if the module breaks a rule that passes rely on.
[[nodiscard]] Result<void> read(Program& program);

/// Whether branches nest as SPIR-V demands, and every definition dominates its uses.
[[nodiscard]] bool is_well_formed(const Function& function);

/// Drops the functions that no root reaches, and puts the rest in order. False if one calls itself.
bool order_functions(Program& program);

/// Writes only the globals that are in use, with ids that count up from 1. Fails past a limit of SPIR-V.
[[nodiscard]] Result<std::vector<Word>> write(const Program& program);

/// By id, whether a global is in use.
[[nodiscard]] std::vector<bool> find_live_globals(const Program& program);

}  // namespace kiln::ssa
