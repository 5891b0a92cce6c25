#include "shadergen/passes/finish.hpp"

#include <algorithm>

#include <kiln/check.hpp>

#include "shadergen/base/stopwatch.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"
#include "shadergen/passes/optimize/optimize.hpp"
#include "shadergen/passes/optimize/strip.hpp"
#include "shadergen/target/workgroup_size.hpp"

namespace kiln {
namespace {

/// Adds the findings to `said`, and fails with all of it if any refuses the module. Nothing comes of the
/// module then, so none of its repairs is mentioned.
Result<void> accept_findings(std::span<const Finding> findings, Diagnostics& said) {
  for (const Finding& finding : findings) said.push_back(to_diagnostic(finding));
  if (std::ranges::none_of(findings, is_refusal)) return {};
  std::erase_if(said, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::note; });
  return tl::unexpected(std::move(said));
}

Result<void> run_validation(spirv::Words words, const Target& target, Provenance provenance,
                            Diagnostics& said) {
  const std::optional<Finding> complaint = validate(words, target, provenance);
  return complaint ? accept_findings({&*complaint, 1}, said) : Result<void>();
}

bool must_validate_first(const spirv::Module& module, const FinishOptions& options) {
  // Optimizing could hide a fault of a foreign module. The code of Kiln's own front ends is validated only
  // once, as it ships.
  if (options.optimize ? options.provenance == Provenance::foreign : options.validate) return true;
  // The runtime's later validation cannot add the warning that the module is too new to check.
  return options.provenance == Provenance::compiled && is_newer_than_tools(module);
}

/// The optimizer is one more compiler, so its output is legalized and validated like any other's.
Result<std::vector<spirv::Word>> optimized_and_validated(const Shader& shader, Target target, Version version,
                                                         Provenance provenance) {
  if (verdict_of(shader.warnings) == Verdict::unchecked)
    return fail("optimizer", "the optimizer takes only validated code");
  KILN_TRY(const spirv::Module input, spirv::parse(shader.words));
  KILN_TRY(const std::vector<spirv::Word> optimized, optimize(input));
  KILN_TRY(spirv::Module module, spirv::parse(optimized));
  target.spirv = version;
  target.scalar_block_layout |= implies_scalar_layout(target, provenance);
  Diagnostics repairs;
  KILN_CHECK(accept_findings(legalize(module, target, Provenance::foreign), repairs));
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
  Shader shader;

  KILN_CHECK(accept_findings(legalize(module, target, options.provenance), shader.warnings));
  if (options.portable) {
    KILN_CHECK(avoid_local_size_id(module, target));
  }
  shader.words = module.words();
  lap("legalize");

  const bool validates_first = must_validate_first(module, options);
  if (validates_first) {
    KILN_CHECK(run_validation(shader.words, target, options.provenance, shader.warnings));
    lap("validate");
  }

  if (options.reflect) {
    KILN_TRY(shader.reflection,
             reflect(shader.words,
                     {.target = target, .entry_point = options.entry_point, .stage = options.stage}));
    lap("reflect");
  }

  if (options.strip) shader.words = without_debug_text(shader.words, options.keep_names);

  if (options.optimize) {
    Result<std::vector<spirv::Word>> optimized =
        optimized_and_validated(shader, target, module.version, options.provenance);
    // A failure may be the module's own fault, which is best told with its names.
    if (!optimized && !validates_first) {
      KILN_CHECK(run_validation(module.words(), target, options.provenance, shader.warnings));
    }
    if (optimized) {
      shader.words = std::move(*optimized);
    } else {
      shader.warnings.push_back({Severity::warning, codes::not_optimized,
                                 "the module was not optimized: " + optimized.error().front().message});
    }
    lap("optimize");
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
