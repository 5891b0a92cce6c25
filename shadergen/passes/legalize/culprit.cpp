#include "shadergen/passes/legalize/culprit.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <unordered_set>

#include <fmt/core.h>

#include "shadergen/base/text.hpp"
#include "shadergen/passes/legalize/legalizer.hpp"

namespace kiln::passes {
namespace {

bool is_in(const Code& section, Instruction instruction) {
  const Words words = section.words();
  return !std::less{}(instruction.data(), words.data()) &&
         std::less{}(instruction.data(), words.data() + words.size());
}

/// glslang appends the types of a function's parameters to its name.
std::string quoted_name(std::string_view name) {
  return name.empty() ? "" : fmt::format("'{}'", name.substr(0, name.find('(')));
}

std::string quoted_member(const Module& module, Id structure, Word member) {
  for (const Instruction name : module[Section::names]) {
    if (name.op() == Op::MemberName && name[1] == structure && name[2] == member)
      return quoted_name(name.string(3));
  }
  return "";
}

std::string describe_statement(const Index& index, Instruction instruction) {
  switch (instruction.op()) {
    case Op::Store:
      return "the assignment";
    case Op::FunctionCall:
      return "the call of " + quoted_name(index.name(instruction[3]));
    case Op::ExtInst:
      return "the call of a built-in function";
    case Op::Function:
      return "the function " + quoted_name(index.name(instruction[2]));
    case Op::Variable:
    case Op::FunctionParameter:
      return std::string(trimmed("the variable " + quoted_name(index.name(instruction[2]))));
    default:
      break;
  }
  const OpInfo* info = find_op(instruction.op());
  switch (info != nullptr ? info->op_class : OpClass::Reserved) {
    case OpClass::Image:
      return "the texture or image call";
    case OpClass::Atomic:
      return "the atomic operation";
    case OpClass::Group:
    case OpClass::NonUniform:
      return "the subgroup operation";
    case OpClass::Derivative:
      return "the derivative";
    case OpClass::Barrier:
      return "the barrier";
    case OpClass::Conversion:
      return "the conversion";
    case OpClass::ControlFlow:
      return "the statement";
    default:
      return "the expression";
  }
}

std::string describe_nameless(Instruction global) {
  if (global.op() == Op::TypeInt) return fmt::format("an integer of {} bits", global[2]);
  if (global.op() == Op::TypeFloat)
    return global[2] == 64 ? "a double" : fmt::format("a float of {} bits", global[2]);
  if (global.op() == Op::TypeImage) return "the sampler or image type";
  return is_constant(global.op()) ? "the constant" : "the type";
}

class CulpritFinder {
 public:
  explicit CulpritFinder(const Index& index) : index_(index), module_(index.module()) {}

  Culprit find(Instruction subject) && {
    if (is_in(module_[Section::annotations], subject)) {
      if (subject.op() == Op::MemberDecorate) name(quoted_member(module_, subject[1], subject[2]));
      subject = index_.definition(subject[1]);
    }
    if (is_in(module_[Section::globals], subject)) {
      follow_globals(subject);
      name(describe_nameless(subject));
      find_line({});
    } else if (is_in(module_[Section::functions], subject) && subject != entry_function()) {
      name(describe_statement(index_, subject));
      // Variables stand at the head of their function, wherever they were declared.
      if (subject.op() == Op::Variable) involved_.insert(subject[2]);
      find_line(subject.op() == Op::Variable ? Instruction() : subject);
    }
    name(subject.op() == Op::MemoryModel ? "'use_vulkan_memory_model'" : "the shader");
    if (culprit_.line == 0) find_line(entry_function());
    return std::move(culprit_);
  }

 private:
  /// The first name that is offered is the most exact.
  void name(std::string description) {
    if (culprit_.description.empty()) culprit_.description = std::move(description);
  }

  [[nodiscard]] Instruction entry_function() const {
    const Code& entries = module_[Section::entry_points];
    return entries.empty() ? Instruction() : index_.definition(entries.at(0)[2]);
  }

  /// The word of the first operand that is involved, or 0.
  [[nodiscard]] std::uint32_t involved_operand(Instruction instruction) const {
    std::uint32_t first = 0;
    index_.for_each_id(instruction, [&](std::uint32_t at) {
      if (first == 0 && involved_.contains(instruction[at])) first = at;
    });
    return first;
  }

  /// Gathers all that is built on a global, and takes the first name among that.
  void follow_globals(Instruction subject) {
    involved_.insert(result_of(subject));
    for (const Instruction global : module_[Section::globals]) {
      const std::uint32_t at = involved_operand(global);
      if (at == 0 || result_of(global) == 0) continue;
      involved_.insert(result_of(global));
      if (!culprit_.description.empty()) continue;
      if (global.op() == Op::TypeStruct && at >= 2) name(quoted_member(module_, global[1], at - 2));
      name(quoted_name(index_.name(result_of(global))));
      // A block need not have an instance name.
      if (global.op() == Op::Variable) name(quoted_name(index_.name(index_.pointee_of(global[2]))));
    }
  }

  /// Takes the line of an instruction, or else of the first that uses anything involved.
  void find_line(Instruction wanted) {
    Instruction line;
    bool is_found = false;
    for (const Instruction instruction : module_[Section::functions]) {
      if (instruction.op() == Op::Line) line = instruction;
      is_found |= wanted ? instruction == wanted : is_use(instruction);
      if (is_found && line[2] != 0) {
        culprit_.file = index_.definition(line[1]).string(2);
        culprit_.line = line[2];
        return;
      }
      if (instruction.op() == Op::FunctionEnd) line = {};
    }
  }

  bool is_use(Instruction instruction) {
    if (involved_operand(instruction) == 0) return false;
    if (instruction.op() != Op::Variable) return true;
    involved_.insert(instruction[2]);
    return false;
  }

  const Index& index_;
  const Module& module_;
  std::unordered_set<Id> involved_;
  Culprit culprit_;
};

bool gives(const Availability& availability, std::string_view name) {
  return std::ranges::any_of(
             availability.capabilities(),
             [&](Capability one) { return name_of(OperandKind::Capability, word(one)) == name; }) ||
         std::ranges::any_of(availability.extensions(), [&](Extension one) { return name_of(one) == name; });
}

Instruction instruction_at(const Module& module, std::size_t ordinal) {
  for (const Code& section : module.sections) {
    for (const Instruction instruction : section) {
      if (--ordinal == 0) return instruction;
    }
  }
  return {};
}

/// Of the inputs or outputs that start at the location or before it, the one that starts last.
Instruction variable_at(const Index& index, StorageClass storage, Word location) {
  Instruction found;
  for (const Instruction annotation : index.module()[Section::annotations]) {
    if (!applies(annotation, Decoration::Location) || index.storage_of(annotation[1]) != storage) continue;
    if (annotation[3] <= location && annotation[3] >= found[3]) found = annotation;
  }
  return found;
}

/// The first instruction whose opcode is a word of the text, with or without its "Op".
Instruction mentioned_instruction(const Function& function, std::string_view text) {
  const std::string padded = fmt::format(" {} ", text.substr(0, text.find('\n')));
  for (const Instruction instruction : function.code) {
    if (instruction.op() == Op::Function) continue;
    const std::string name = name_of(instruction.op());
    const bool is_implicit =
        name.ends_with("ImplicitLod") && padded.find(" ImplicitLod ") != std::string::npos;
    if (is_implicit || padded.find(' ' + name + ' ') != std::string::npos ||
        padded.find(": " + name.substr(2)) != std::string::npos)
      return instruction;
  }
  return {};
}

}  // namespace

bool has_glsl_lines(const Module& module, Provenance provenance) {
  if (provenance != Provenance::compiled) return false;
  for (const Instruction source : module[Section::sources]) {
    if (source.op() != Op::Source) continue;
    const auto language = source.as<spirv::SourceLanguage>(1);
    // An empty main has no line, but the source names its file.
    return (language == spirv::SourceLanguage::GLSL || language == spirv::SourceLanguage::ESSL) &&
           (source[3] != 0 || has_opcode(module[Section::functions], Op::Line));
  }
  return false;
}

Culprit find_culprit(const Index& index, Instruction instruction) {
  return CulpritFinder(index).find(instruction);
}

Instruction first_user_of(const Index& index, std::string_view name) {
  const Usage usage = find_usage(index);
  // A capability's extension is used by whatever uses the capability.
  const auto comes_with = [&](Capability capability) {
    const EnumerantInfo* info = find_enumerant(OperandKind::Capability, word(capability));
    return info != nullptr && (info->name == name || gives(info->availability, name));
  };
  for (const RestrictedUse& use : usage.uses) {
    if (use.availability == nullptr) continue;
    if (gives(*use.availability, name) || std::ranges::any_of(use.availability->capabilities(), comes_with))
      return use.user;
  }
  const auto implied = std::ranges::find_if(usage.implied, comes_with, &ImpliedCapability::capability);
  return implied != usage.implied.end() ? implied->user : Instruction();
}

Instruction subject_of_complaint(const Index& index, std::size_t ordinal, std::string_view message) {
  const Instruction given = instruction_at(index.module(), ordinal);
  constexpr std::string_view clash = "put location assignment at location ";
  if (const std::size_t at = message.find(clash); at != std::string_view::npos) {
    Word location = 0;
    std::from_chars(message.data() + at + clash.size(), message.data() + message.size(), location);
    return variable_at(
        index, message.substr(0, at).ends_with("in") ? StorageClass::Input : StorageClass::Output, location);
  }
  if (given.op() == Op::Capability) return first_user_of(index, name_of(OperandKind::Capability, given[1]));
  if (given.op() != Op::Function) return given;
  const Instruction mentioned = mentioned_instruction(*index.function(given[2]), message);
  return mentioned ? mentioned : given;
}

}  // namespace kiln::passes
