#include <algorithm>
#include <utility>

#include <kiln/check.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/passes/finish.hpp"
#include "shadergen/passes/legalize/module_dump.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"

namespace kiln {
namespace {

template <class Message>
Verdict verdict_from(std::span<const Message> messages) {
  if (std::ranges::count(messages, Severity::error, &Message::severity) != 0) return Verdict::faulty;
  const auto is_unchecked = [](const Message& message) {
    return message.code == codes::unchecked_by_kiln || message.code == codes::unchecked_by_validator;
  };
  return std::ranges::any_of(messages, is_unchecked) ? Verdict::unchecked : Verdict::legal;
}

}  // namespace

Verdict verdict_of(std::span<const Finding> findings) { return verdict_from(findings); }

Verdict verdict_of(std::span<const Diagnostic> diagnostics) { return verdict_from(diagnostics); }

std::vector<Finding> check(std::span<const std::uint32_t> words, const Target& target) {
  Result<spirv::Module> module = spirv::parse(words);
  if (!module) {
    const Diagnostic& error = module.error().front();
    return {{.code = error.code, .rule = "SPIR-V: Binary Form", .message = error.message}};
  }
  const std::vector<spirv::Word> given = module->words();
  std::optional<Finding> complaint = ask_validator(given, target);
  std::vector<Finding> findings = legalize(*module, target, Provenance::foreign);

  // The validator stops at its first complaint, so the repairs may cure that one and uncover another.
  std::optional<Finding> later_complaint;
  const std::vector<spirv::Word> repaired = module->words();
  if (repaired != given && std::ranges::none_of(findings, is_refusal)) {
    later_complaint = validate(repaired, target);
    if (later_complaint && is_refusal(*later_complaint)) {
      if (later_complaint == complaint) later_complaint.reset();
      if (later_complaint) later_complaint->message += " (after the repairs)";
    } else if (complaint && is_refusal(*complaint)) {
      complaint->repair = "make the repairs above";
    } else {
      complaint = std::exchange(later_complaint, std::nullopt);
    }
  }
  if (complaint) findings.push_back(std::move(*complaint));
  if (later_complaint) findings.push_back(std::move(*later_complaint));
  if (findings.empty()) dump_module(given, target);
  return findings;
}

Result<Fixed> fix(std::span<const std::uint32_t> words, const Target& target) {
  Result<Shader> finished = finish(words, target, {.portable = false, .reflect = false});
  if (!finished) return errors_of(finished);
  // Parsing puts the words in this machine's byte order, which is no repair.
  if (std::ranges::find(finished->warnings, Severity::note, &Diagnostic::severity) ==
      finished->warnings.end()) {
    finished->words.assign(words.begin(), words.end());
  }
  return Fixed{std::move(finished->words), std::move(finished->warnings)};
}

}  // namespace kiln
