// Lets all invocations leave their loops once one has run out of budget. A CPU device would take minutes to
// spend the budget of every pixel, for a picture that is wrong anyway.
#pragma once

#include <map>

#include "shadergen/passes/instrument/block.hpp"
#include "shadergen/passes/instrument/loop_budget.hpp"

namespace kiln::instrument {

/// Which invocations must leave a loop together. Each kind has a counter of its own, so that a loop around a
/// barrier never sees what divergent loops have spent.
enum class Lockstep : std::uint8_t { none, subgroup, workgroup };

/// An invocation is stopped by setting its counters to this.
inline constexpr spirv::Word stopped_count = 0xF0000000;

/// The private variables of a module whose loops are limited.
struct LoopCounters {
  std::map<Lockstep, spirv::Id> spent;
  /// The number of the loop that has spent the most, or 0.
  spirv::Id suspect = 0;
};

/// Makes each invocation look at the report as it starts, and after each barrier.
void add_early_stop(const spirv::Index& index, spirv::Rewriter& rewriter, const LoopBudget& budget,
                    const WordBuffer& report, const LoopCounters& counters);

}  // namespace kiln::instrument
