// How a function uses each of its variables.
#pragma once

#include "shadergen/passes/optimize/function.hpp"

namespace kiln::ssa {

/// Past this many scalars and vectors, an aggregate is neither taken apart where it is copied, nor copied to
/// change one part.
inline constexpr std::uint32_t max_leaves = 256;

struct VariableUses {
  /// It holds data, and nothing but ordinary loads, stores and access chains ever sees its address.
  bool is_plain = false;
  bool has_chains = false;
  /// Some access chain has an index that is not a constant within bounds, or is made from another chain.
  bool has_dynamic_index = false;
  bool has_dynamic_first_index = false;
  std::uint32_t whole_loads = 0;
  std::uint32_t whole_stores = 0;
  std::uint32_t partial_stores = 0;
};

struct VariableSurvey {
  explicit VariableSurvey(const Function& function);

  /// For a variable of the function and for each pointer into one, that variable.
  LocalMap<Id> variable;
  LocalMap<VariableUses> uses;
};

/// The Private variables that hold data, and that only code names.
[[nodiscard]] std::vector<Id> plain_privates(const Globals& globals);

}  // namespace kiln::ssa
