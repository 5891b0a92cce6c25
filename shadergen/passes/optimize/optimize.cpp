#include "shadergen/passes/optimize/optimize.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "shadergen/base/try.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"

namespace kiln {
namespace {

/// What a module contains. A pass runs only if it has something to work on, since SPIRV-Tools analyses the
/// whole module anew for each.
enum Trait : std::uint8_t {
  always = 0,
  has_calls = 1,
  has_branches = 2,
  has_privates = 4,
  has_locals = 8,
  has_kill = 16,
  has_unroll_hint = 32,
  /// Local variables outlived the first round, which may have made them removable.
  in_second_round = 64,
};

struct OptimizerPass {
  /// All of these must hold.
  int traits;
  const char* flag;
};

/// One round of what `spirv-opt -O` does three times over.
constexpr std::array<OptimizerPass, 22> recipe{{
    {has_calls | has_kill, "--wrap-opkill"},
    {has_branches, "--eliminate-dead-branches"},
    {has_calls, "--merge-return"},
    {has_calls, "--inline-entry-points-exhaustive"},
    {has_calls, "--eliminate-dead-functions"},
    {has_privates, "--private-to-local"},
    {has_locals, "--scalar-replacement=100"},
    {has_locals, "--convert-local-access-chains"},
    {has_locals, "--eliminate-local-single-block"},
    {has_locals, "--eliminate-local-single-store"},
    {has_locals, "--ssa-rewrite"},
    {has_unroll_hint, "--ccp"},
    {has_unroll_hint, "--eliminate-dead-code-aggressive"},
    {has_unroll_hint, "--loop-unroll"},
    {always, "--simplify-instructions"},
    {has_branches, "--eliminate-dead-branches"},
    {has_branches, "--if-conversion"},
    {in_second_round, "--copy-propagate-arrays"},
    {always, "--redundancy-elimination"},
    {always, "--vector-dce"},
    {always, "--eliminate-dead-code-aggressive"},
    {has_branches, "--merge-blocks"},
}};

int traits_of(spirv::Words words) {
  using spirv::Op;
  int traits = always;
  for (const spirv::Instruction instruction : spirv::instructions_of(words)) {
    const Op op = instruction.op();
    const auto declares = [&](spirv::StorageClass storage) {
      return op == Op::Variable && instruction[3] == word(storage);
    };
    // Inlining makes branches and local variables.
    if (op == Op::FunctionCall) traits |= has_calls | has_branches | has_locals;
    if (op == Op::BranchConditional || op == Op::Switch || op == Op::LoopMerge) traits |= has_branches;
    if (op == Op::Kill || op == Op::TerminateInvocation) traits |= has_kill;
    if (op == Op::LoopMerge && (instruction[3] & word(spirv::LoopControl::Unroll)) != 0)
      traits |= has_unroll_hint;
    if (declares(spirv::StorageClass::Private)) traits |= has_privates | has_locals;
    if (declares(spirv::StorageClass::Function)) traits |= has_locals;
  }
  return traits;
}

Result<std::vector<spirv::Word>> run_round(spirv::Words words, const Target& target, int traits) {
  std::vector<std::string> flags;
  for (const OptimizerPass& pass : recipe) {
    if ((pass.traits & traits) == pass.traits) flags.emplace_back(pass.flag);
  }
  return run_passes(words, target, flags);
}

/// SPIRV-Tools rewrites x / 41 as x * (1 / 41), (x + a) + b as x + (a + b) and x * 0 as 0, which all change
/// results. It has no switch for that, but leaves floats alone in a module with this declaration.
constexpr std::array exact_floats{spirv::first_word(spirv::Op::Capability, 2),
                                  spirv::word(spirv::Capability::SignedZeroInfNanPreserve)};

bool declares_exact_floats(spirv::Words words) {
  for (const spirv::Instruction instruction : spirv::instructions_of(words)) {
    if (instruction.op() != spirv::Op::Capability) break;
    if (std::ranges::equal(instruction.words(), exact_floats)) return true;
  }
  return false;
}

}  // namespace

Result<std::vector<spirv::Word>> optimize(spirv::Words words, const Target& target) {
  std::vector<spirv::Word> code(words.begin(), words.end());
  const bool lends_declaration = !declares_exact_floats(words);
  if (lends_declaration)
    code.insert(code.begin() + spirv::header_words, exact_floats.begin(), exact_floats.end());

  KILN_TRY(code, run_round(code, target, traits_of(code)));
  if (const int left = traits_of(code); (left & has_locals) != 0) {
    KILN_TRY(code, run_round(code, target, left | in_second_round));
  }
  // No pass of the recipe reorders capabilities, so it is still the first.
  if (lends_declaration)
    code.erase(code.begin() + spirv::header_words, code.begin() + spirv::header_words + exact_floats.size());
  return code;
}

}  // namespace kiln
