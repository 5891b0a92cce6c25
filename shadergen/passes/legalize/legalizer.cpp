#include "shadergen/passes/legalize/legalizer.hpp"

#include <algorithm>
#include <functional>

#include "shadergen/passes/legalize/glsl_terms.hpp"

namespace kiln::passes {

bool has_opcode(const Code& code, Op op) {
  for (const Instruction instruction : code) {
    if (instruction.op() == op) return true;
  }
  return false;
}

Instruction find_mode(const Code& modes, Id function, ExecutionMode mode) {
  for (const Instruction instruction : modes) {
    if (instruction[1] == function && instruction.as<ExecutionMode>(2) == mode) return instruction;
  }
  return {};
}

void Legalizer::run(void (*pass)(Legalizer&)) {
  pass(*this);
  if (!rewriter_) return;
  if (provenance == Provenance::foreign && given_opcodes_.empty()) {
    for (Id id = 0; id < module.bound; ++id) given_opcodes_.push_back(index_->definition(id).op());
  }
  const bool changed = rewriter_->commit();
  rewriter_.reset();
  if (!changed) return;
  usage_.reset();
  index_.reset();
}

bool Legalizer::is_from_repair(Instruction instruction) const {
  const Id result = result_of(instruction);
  return result != 0 && !given_opcodes_.empty() &&
         (result >= given_opcodes_.size() || given_opcodes_[result] != instruction.op());
}

bool Legalizer::has_room(const Rule& rule) {
  auto count = std::ranges::find_if(counts_, [&](const auto& entry) { return entry.first == &rule; });
  if (count == counts_.end()) count = counts_.emplace(count, &rule, 0);
  return ++count->second <= max_findings_per_rule;
}

std::vector<Finding> Legalizer::take_findings() {
  for (const auto& [rule, count] : counts_) {
    if (count <= max_findings_per_rule) continue;
    findings_.push_back({rule->severity, rule->code, rule->source, "",
                         fmt::format("and {} more of this kind", count - max_findings_per_rule),
                         rule->repair});
  }
  return std::move(findings_);
}

std::string Legalizer::describe(const Subject& subject) {
  if (subject.is_entry_point) return fmt::format("entry point '{}'", subject.name);
  if (subject.id != 0) return index().describe(subject.id);
  const Instruction instruction = subject.instruction;
  if (!instruction) return std::string(subject.name);

  std::string text = name_of(instruction.op());
  const OpInfo* info = find_op(instruction.op());
  if (is_from_repair(instruction)) {
    text = "the code that a repair adds";
  } else if (const Id result = result_of(instruction)) {
    text += ' ' + index().describe(result);
  } else if (info != nullptr &&
             (info->op_class == OpClass::Annotation || info->op_class == OpClass::ModeSetting) &&
             info->leading_ids != 0) {
    OperandReader reader(instruction);
    while (const std::optional<Operand> operand = reader.next()) {
      if (operand->kind == OperandKind::Decoration || operand->kind == OperandKind::ExecutionMode) {
        text = name_of(operand->kind, instruction[operand->at]);
      }
    }
    text += " on " + index().describe(instruction[1]);
  }
  for (const Function& function : index().functions()) {
    const Words code = function.code.words;
    if (std::less{}(code.data(), instruction.data()) &&
        std::less{}(instruction.data(), code.data() + code.size())) {
      text += " in " + index().describe(function.id);
    }
  }
  return text;
}

void Legalizer::trace_to_glsl(const Subject& subject, Finding& refusal) {
  if (!has_glsl_lines(module, provenance)) return;
  Instruction instruction = subject.id != 0 ? index().definition(subject.id) : subject.instruction;
  if (!subject.name.empty() && !subject.is_entry_point) instruction = first_user_of(index(), subject.name);
  tell_in_glsl_terms(refusal, find_culprit(index(), instruction));
}

}  // namespace kiln::passes
