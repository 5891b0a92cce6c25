#include "shadergen/passes/finish.hpp"

#include <algorithm>

#include "shadergen/base/stopwatch.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"
#include "shadergen/passes/optimize/optimize.hpp"
#include "shadergen/passes/optimize/strip.hpp"

namespace kiln {
namespace {

/// Fails if any finding refuses the module. Nothing comes of it then, so none of its repairs is mentioned.
Result<Diagnostics> accept_findings(std::span<const Finding> findings) {
  const bool refused = std::ranges::any_of(findings, is_refusal);
  Diagnostics diagnostics;
  for (const Finding& finding : findings) {
    if (!refused || finding.repair.empty()) diagnostics.push_back(to_diagnostic(finding));
  }
  if (refused) return tl::unexpected(std::move(diagnostics));
  return diagnostics;
}

bool must_validate_first(const spirv::Module& module, const FinishOptions& options) {
  // The optimizer trusts its input. Kiln's own front ends are trusted that far, so that their code is
  // validated only once, as it ships.
  if (options.optimize ? options.provenance == Provenance::foreign : options.validate) return true;
  // Whoever validates later has no way to say that the module went unchecked.
  return options.provenance == Provenance::compiled && is_newer_than_tools(module);
}

/// The optimizer is one more compiler, so its output is legalized and validated like any other's.
Result<std::vector<spirv::Word>> optimized_and_validated(spirv::Words words, Target target, Version version,
                                                         Provenance provenance) {
  KILN_TRY(const std::vector<spirv::Word> optimized, optimize(words, target));
  KILN_TRY(spirv::Module module, spirv::parse(optimized));
  target.spirv = version;
  target.scalar_block_layout |= implies_scalar_layout(target, provenance);
  KILN_CHECK(accept_findings(legalize(module, target, Provenance::foreign)));
  std::vector<spirv::Word> legal = module.words();
  if (const std::optional<Finding> complaint = validate(legal, target))
    return fail(complaint->code, complaint->message);
  return legal;
}

}  // namespace

Result<Shader> finish(spirv::Module module, const Target& target, const FinishOptions& options) {
  const auto lap = [&](const char* step) {
    if (options.stopwatch != nullptr) options.stopwatch->lap(step);
  };
  std::vector<Finding> findings = legalize(module, target, options.provenance);
  Shader shader{.words = module.words()};
  lap("legalize");
  KILN_CHECK(accept_findings(findings));

  const auto validate_unoptimized = [&] {
    if (std::optional<Finding> complaint = validate(module.words(), target, options.provenance))
      findings.push_back(std::move(*complaint));
    lap("validate");
    return accept_findings(findings);
  };
  const bool validates_first = must_validate_first(module, options);
  KILN_TRY(shader.warnings, validates_first ? validate_unoptimized() : accept_findings(findings));

  if (options.reflect) {
    KILN_TRY(shader.reflection,
             reflect(shader.words,
                     {.target = target, .entry_point = options.entry_point, .stage = options.stage}));
    lap("reflect");
  }
  if (options.strip) shader.words = without_debug_text(shader.words);

  if (options.optimize) {
    Result<std::vector<spirv::Word>> optimized =
        verdict_of(shader.warnings) == Verdict::unchecked
            ? fail("optimizer", "the optimizer takes only validated code")
            : optimized_and_validated(shader.words, target, module.version, options.provenance);
    lap("optimize");
    if (optimized) {
      shader.words = std::move(*optimized);
    } else {
      // The fault may be the module's own, which is best told with its names.
      if (!validates_first) {
        KILN_TRY(shader.warnings, validate_unoptimized());
      }
      shader.warnings.push_back({Severity::warning, "not-optimized",
                                 "the module was not optimized: " + optimized.error().front().message});
    }
  }
  shader.warnings.insert(shader.warnings.end(), shader.reflection.warnings.begin(),
                         shader.reflection.warnings.end());
  return shader;
}

Result<Shader> finish(spirv::Words words, const Target& target, const FinishOptions& options) {
  KILN_TRY(spirv::Module module, spirv::parse(words));
  return finish(std::move(module), target, options);
}

}  // namespace kiln
