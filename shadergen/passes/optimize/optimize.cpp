#include "shadergen/passes/optimize/optimize.hpp"

#include "shadergen/base/try.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln {
namespace ssa {
namespace {

/// Passes make work for each other. Real shaders settle in three or four rounds, and the limit keeps the
/// whole linear for those that do not.
constexpr int max_rounds = 10;
constexpr int max_splits_in_round = 3;
/// A call that did not fit may do so once its caller has shrunk.
constexpr int max_inlining_rounds = 3;
/// Inlining may multiply a module's instructions by this much, and add this many.
constexpr std::size_t max_growth = 16;
constexpr std::size_t free_instructions = 100'000;
/// In instructions, for a whole module.
constexpr std::size_t unrolling_budget = 100'000;

bool run_round(Function& function) {
  bool changed = false;
  for (int level = 0; level < max_splits_in_round && split_aggregates(function); ++level) changed = true;
  changed |= promote_variables(function);
  changed |= simplify(function);
  changed |= remove_dead_code(function);
  if (function.blocks.size() == 1) return changed;
  changed |= flatten_elses(function);
  changed |= dissolve_constructs(function);
  changed |= merge_blocks(function, Merging::cautious);
  changed |= convert_ifs(function);
  return changed;
}

void settle(Function& function, std::size_t& budget) {
  for (int round = 0; round < max_rounds; ++round) {
    const bool changed = run_round(function);
    if (!unroll_loops(function, budget) && !changed) return;
  }
}

/// Work that is done before inlining is done once for all the copies.
void prepare_for_inlining(Program& program) {
  // Entry points initialize the globals.
  for (const std::unique_ptr<Function>& function : program.functions) {
    if (function->is_root) run_round(*function);
  }
  propagate_privates(program);
  for (const std::unique_ptr<Function>& function : program.functions) {
    if (function->is_root) continue;
    if (can_be_inlined(*function)) merge_returns(*function);
    run_round(*function);
  }
  order_functions(program);
}

void polish(Function& function, std::size_t& budget) {
  // These make equal vectors differ in their dead components, so they wait until value numbering is done.
  bool changed = remove_dead_components(function);
  changed |= combine_vectors(function);
  if (changed) settle(function, budget);
  share_constant_tables(function);
  merge_blocks(function, Merging::thorough);
  spill_chained_phis(function);
  place_sampled_images(function);
}

void optimize_program(Program& program) {
  std::size_t max_instructions = free_instructions;
  for (const std::unique_ptr<Function>& function : program.functions)
    max_instructions += max_growth * function->size();
  if (program.functions.size() > 1) prepare_for_inlining(program);

  std::size_t budget = unrolling_budget;
  for (int round = 0; round < max_inlining_rounds; ++round) {
    const bool inlined = program.functions.size() > 1 && inline_calls(program, max_instructions);
    if (round > 0 && !inlined) break;
    localize_privates(program);
    for (const std::unique_ptr<Function>& function : program.functions) settle(*function, budget);
    order_functions(program);
  }
  for (const std::unique_ptr<Function>& function : program.functions) polish(*function, budget);
  order_functions(program);
}

}  // namespace
}  // namespace ssa

Result<std::vector<spirv::Word>> optimize(const spirv::Module& module) {
  ssa::Program program(module);
  KILN_CHECK(read(program));
  ssa::optimize_program(program);
  return write(program);
}

}  // namespace kiln
