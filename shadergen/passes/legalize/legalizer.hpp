// What legalize's passes share: the module, lazily built views of it, and the findings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "shadergen/passes/legalize/legalize.hpp"
#include "shadergen/spirv/rewriter.hpp"
#include "shadergen/target/usage.hpp"

namespace kiln::passes {

using namespace spirv;

/// The fixed parts of a Finding. docs/diagnostics.md lists every one.
struct Rule {
  DiagnosticCode code;
  const char* source;
  /// Empty for a refusal.
  const char* repair = "";
  Severity severity = Severity::error;
};

/// What a finding is about: an id, an entry point, an instruction, or something with a name.
struct Subject {
  Subject() = default;
  Subject(Id subject) : id(subject) {}
  Subject(std::string_view subject) : name(subject) {}
  Subject(const EntryPoint& entry) : name(entry.name), is_entry_point(true) {}
  Subject(Instruction subject) : instruction(subject) {}

  Id id = 0;
  std::string_view name;
  bool is_entry_point = false;
  Instruction instruction;
};

[[nodiscard]] bool has_opcode(const Code& code, Op op);

/// False if the function does not have the mode.
[[nodiscard]] Instruction find_mode(const Code& modes, Id function, ExecutionMode mode);

class Legalizer {
 public:
  Legalizer(Module& subject, const Target& goal, Provenance origin)
      : module(subject), target(goal), provenance(origin), original_version(subject.version) {}

  Module& module;
  const Target& target;
  const Provenance provenance;
  /// `module.version` is the one being made.
  const Version original_version;

  [[nodiscard]] bool below(std::uint8_t minor) const { return module.version.minor < minor; }

  /// These three last until the pass ends.
  const Index& index() { return index_ ? *index_ : index_.emplace(module); }
  const Usage& usage() { return usage_ ? *usage_ : usage_.emplace(find_usage(index())); }
  Rewriter& edit() { return rewriter_ ? *rewriter_ : rewriter_.emplace(module, index()); }

  /// For changing a section directly, which is cheaper than `edit`. Only for the memory model, entry points
  /// and execution modes, which the index has no views into. It voids `usage`.
  Code& overwrite(Section section) {
    usage_.reset();
    return module[section];
  }

  /// Runs a pass and commits its edits.
  void run(void (*pass)(Legalizer&));

  /// In the message, {0} is the subject.
  template <class... Arguments>
  void report(const Rule& rule, const Subject& subject, fmt::format_string<std::string, Arguments...> message,
              Arguments&&... arguments) {
    const bool is_repair = *rule.repair != '\0';
    repaired_ |= is_repair;
    refused_ |= !is_repair && rule.severity == Severity::error;
    if (is_repair && (provenance != Provenance::foreign || is_from_repair(subject.instruction))) return;
    if (!has_room(rule)) return;
    std::string object = describe(subject);
    std::string text = fmt::vformat(message, fmt::make_format_args(object, arguments...));
    findings_.push_back(
        {rule.severity, rule.code, rule.source, std::move(object), std::move(text), rule.repair});
    if (is_refusal(findings_.back())) trace_to_glsl(subject, findings_.back());
  }

  [[nodiscard]] bool repaired() const { return repaired_; }
  [[nodiscard]] bool refused() const { return refused_; }
  [[nodiscard]] std::vector<Finding> take_findings();

 private:
  /// Naming a subject takes a search, so a rule's findings past this many are only counted.
  static constexpr std::size_t max_findings_per_rule = 100;

  bool has_room(const Rule& rule);
  /// Whether an earlier pass made it. Such an instruction is no fault of a foreign module's.
  [[nodiscard]] bool is_from_repair(Instruction instruction) const;
  std::string describe(const Subject& subject);
  /// Does nothing unless the module has the lines of a GLSL source.
  void trace_to_glsl(const Subject& subject, Finding& refusal);

  std::optional<Index> index_;
  std::optional<Usage> usage_;
  std::optional<Rewriter> rewriter_;
  std::vector<Finding> findings_;
  std::vector<std::pair<const Rule*, std::size_t>> counts_;
  /// By result, of a foreign module as it was given. Empty until it is first edited.
  std::vector<Op> given_opcodes_;
  bool repaired_ = false;
  bool refused_ = false;
};

}  // namespace kiln::passes
