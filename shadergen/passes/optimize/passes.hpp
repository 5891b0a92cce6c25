// The passes, a file to each. Every one takes about linear time, and none recurses. Those that return a bool
// say whether they changed anything.
#pragma once

#include <cstddef>

#include "shadergen/passes/optimize/program.hpp"

namespace kiln::ssa {

/// Whether nothing but its early returns stands in the way.
[[nodiscard]] bool can_be_inlined(const Function& function);

/// Turns early returns into breaks, so that the function can be inlined. Sets Function::has_one_exit if it
/// can.
void merge_returns(Function& function);

/// Inlines every call that it can, unless that would nest the code deeply or make a huge function. If the
/// program would pass `max_instructions`, it inlines only functions that are small or are called once.
bool inline_calls(Program& program, std::size_t max_instructions);

/// Where a Private variable only ever holds one constant, puts that in place of its loads.
void propagate_privates(Program& program);

/// Makes a Private variable that only entry points use a variable of each.
void localize_privates(Program& program);

/// Scalar replacement: gives each member of a struct, array or matrix a variable of its own, one level deep.
bool split_aggregates(Function& function);

/// Turns variables into SSA values.
bool promote_variables(Function& function);

/// Gives a variable that only ever holds one constant that initializer, and shares it with its equals.
void share_constant_tables(Function& function);

/// One sweep that folds instructions, phis and branches, and removes repeated work.
bool simplify(Function& function);

/// Removes instructions, stores to unread variables, branches and loops that have no bearing on any effect.
bool remove_dead_code(Function& function);

/// Stops vectors from being given components that nothing reads.
bool remove_dead_components(Function& function);

/// Builds each vector in the fewest words, as with one shuffle for a run of extracts and inserts.
bool combine_vectors(Function& function);

/// Ends an `if` after its first arm, where neither arm comes back.
bool flatten_elses(Function& function);

/// Removes the switches and loops that run once and that no break needs.
bool dissolve_constructs(Function& function);

/// If-conversion: turns a branch around a little arithmetic into OpSelect.
bool convert_ifs(Function& function);

enum class Merging : std::uint8_t {
  /// Keeps loops in the form that inlining and unrolling need.
  cautious,
  thorough,
};

/// Joins each block to its only predecessor, where the structure allows.
bool merge_blocks(Function& function, Merging merging);

/// Unrolls the outermost loops that ask for it and that count between constants. It takes the number of
/// instructions that it adds from `budget`.
bool unroll_loops(Function& function, std::size_t& budget);

/// Puts back in memory each vector or aggregate that a loop takes straight from another of its phis.
void spill_chained_phis(Function& function);

/// Repeats an OpSampledImage in each block that uses it, as SPIR-V demands. Other passes need not mind that.
void place_sampled_images(Function& function);

}  // namespace kiln::ssa
