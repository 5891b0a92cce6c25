#include <algorithm>
#include <utility>

#include <kiln/check.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/passes/legalize/finish.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"

namespace kiln {

std::vector<Finding> check(std::span<const std::uint32_t> words, const Target& target) {
  Result<spirv::Module> module = spirv::parse(words);
  if (!module) {
    const Diagnostic& error = module.error().front();
    return {{.code = error.code, .rule = "SPIR-V: Binary Form", .message = error.message}};
  }
  const std::vector<spirv::Word> given = module->words();
  std::optional<Finding> verdict = validate(given, target);
  std::vector<Finding> findings = legalize(*module, target, Provenance::foreign);

  // The validator stops at its first complaint, so the repairs may cure that one and uncover another.
  std::optional<Finding> later_verdict;
  const std::vector<spirv::Word> repaired = module->words();
  if (repaired != given && std::ranges::none_of(findings, is_refusal)) {
    later_verdict = validate(repaired, target);
    if (later_verdict && is_refusal(*later_verdict)) {
      if (later_verdict == verdict) later_verdict.reset();
      if (later_verdict) later_verdict->message += " (after the repairs)";
    } else if (verdict && is_refusal(*verdict)) {
      verdict->repair = "make the repairs above";
    } else {
      verdict = std::exchange(later_verdict, std::nullopt);
    }
  }
  if (verdict) findings.push_back(std::move(*verdict));
  if (later_verdict) findings.push_back(std::move(*later_verdict));
  return findings;
}

Result<Fixed> fix(std::span<const std::uint32_t> words, const Target& target) {
  Result<Finished> finished = finish(words, target, {});
  if (!finished) return errors_of(finished);
  // Parsing puts the words in this machine's byte order, which is no repair.
  if (std::ranges::find(finished->warnings, Severity::note, &Diagnostic::severity) ==
      finished->warnings.end()) {
    finished->words.assign(words.begin(), words.end());
  }
  return Fixed{std::move(finished->words), std::move(finished->warnings)};
}

}  // namespace kiln
