#include "shadergen/passes/legalize/finish.hpp"

#include <algorithm>

#include "shadergen/base/error.hpp"
#include "shadergen/base/stopwatch.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"

namespace kiln {

Result<Finished> finish(spirv::Module module, const Target& target, const FinishOptions& options) {
  const auto lap = [&](const char* step) {
    if (options.stopwatch != nullptr) options.stopwatch->lap(step);
  };
  std::vector<Finding> findings = legalize(module, target, options.provenance);
  Finished finished{.words = module.words()};
  lap("legalize");

  if ((options.validate || options.optimize) && std::ranges::none_of(findings, is_refusal)) {
    std::optional<Finding> verdict = validate(finished.words, target, options.provenance);
    finished.validated = !verdict;
    if (verdict) findings.push_back(std::move(*verdict));
    lap("validate");
  }
  const bool refused = std::ranges::any_of(findings, is_refusal);
  for (const Finding& finding : findings) {
    // Nothing comes of a refused module, so none of its repairs was made.
    if (!refused || finding.repair.empty()) finished.warnings.push_back(to_diagnostic(finding));
  }
  if (refused) return tl::unexpected(std::move(finished.warnings));
  if (!options.optimize) return finished;

  if (!finished.validated) {
    finished.warnings.push_back({Severity::warning, "not-optimized",
                                 "the module was not optimized, as it is newer than SPIRV-Tools"});
    return finished;
  }
  Result<std::vector<spirv::Word>> optimized = optimize(finished.words, target);
  if (!optimized) return errors_of(optimized);
  // The optimizer is one more compiler, and its output takes the same road.
  Target same_version = target;
  same_version.spirv = module.version;
  same_version.scalar_block_layout |= implies_scalar_layout(target, options.provenance);
  Result<Finished> again = finish(*optimized, same_version, {});
  if (!again) return again;
  finished.words = std::move(again->words);
  lap("optimize");
  return finished;
}

Result<Finished> finish(spirv::Words words, const Target& target, const FinishOptions& options) {
  Result<spirv::Module> module = spirv::parse(words);
  if (!module) return errors_of(module);
  return finish(std::move(*module), target, options);
}

}  // namespace kiln
