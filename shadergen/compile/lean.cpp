#include "shadergen/compile/lean.hpp"

#include <algorithm>

#include "shadergen/base/stopwatch.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/compile/strip.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"

namespace kiln {
namespace {

/// Each pass has SPIRV-Tools analyse the module afresh, so one with nothing to do still costs.
enum Trait : std::uint8_t {
  always = 0,
  has_calls = 1,
  has_branches = 2,
  has_privates = 4,
  has_locals = 8,
  has_kill = 16,
  has_unroll_hint = 32,
  /// The first round left local variables, which it may have brought within reach.
  in_second_round = 64,
};

struct OptimizerPass {
  /// All of these must hold.
  int traits;
  const char* flag;
};

/// One round of what `spirv-opt -O` does three times over.
constexpr std::array<OptimizerPass, 22> lean_passes{{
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
  for (const spirv::Instruction instruction : spirv::Instructions{words.subspan(spirv::header_words)}) {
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
  for (const OptimizerPass& pass : lean_passes) {
    if ((pass.traits & traits) == pass.traits) flags.emplace_back(pass.flag);
  }
  return run_passes(words, target, flags);
}

/// Nothing, unless the validator accepts the result.
std::optional<std::vector<spirv::Word>> lean_words(const Shader& shader, Target target,
                                                   Provenance provenance) {
  const std::vector<spirv::Word> stripped = without_debug_text(shader.words);
  Result<std::vector<spirv::Word>> words = run_round(stripped, target, traits_of(stripped));
  if (const int left = words ? traits_of(*words) : always; (left & has_locals) != 0)
    words = run_round(*words, target, left | in_second_round);
  if (!words) return std::nullopt;

  // The optimizer is one more compiler, and its output takes the same road.
  target.spirv = shader.reflection.spirv;
  target.scalar_block_layout |= implies_scalar_layout(target, provenance);
  Result<Finished> finished = finish(*words, target, {});
  return finished && finished->validated ? std::optional(std::move(finished->words)) : std::nullopt;
}

}  // namespace

Result<Shader> make_lean_shader(const spirv::Module& module, const ReflectOptions& wanted,
                                Provenance provenance, Stopwatch& stopwatch) {
  // The optimizer trusts its input. Kiln's own front ends are trusted that far, so only what ships is
  // validated.
  const bool is_foreign = provenance == Provenance::foreign;
  Result<Shader> shader = make_shader(
      module, wanted, {.provenance = provenance, .validate = is_foreign, .stopwatch = &stopwatch});
  if (shader && std::ranges::count(shader->warnings, "unchecked-by-validator", &Diagnostic::code) == 0) {
    std::optional<std::vector<spirv::Word>> words = lean_words(*shader, wanted.target, provenance);
    stopwatch.lap("optimize");
    if (words) {
      shader->words = std::move(*words);
      return shader;
    }
  }
  // The long road says what is wrong, with names, or gets by without the optimizer.
  shader = make_shader(module, wanted, {.provenance = provenance, .optimize = true, .stopwatch = &stopwatch});
  if (shader) shader->words = without_debug_text(shader->words);
  return shader;
}

}  // namespace kiln
