// What the SPIR-V grammar says about opcodes and enumerants, and how to tell an instruction's operands apart.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "shadergen/spirv/instruction.hpp"

namespace kiln::spirv {

/// As a minor version: in no version of the core specification.
inline constexpr std::uint8_t never = 255;

/// A slice of one of the generated arrays.
struct TableRun {
  std::uint16_t first;
  std::uint8_t count;
};

/// What lets a module use an opcode or an enumerant.
struct Availability {
  /// True if the Shader capability is enough, in every version.
  bool universal;
  /// The minor versions of SPIR-V 1 whose core has it. Before the first, one of its extensions is needed.
  std::uint8_t first_version;
  std::uint8_t last_version;
  TableRun capability_run;
  TableRun extension_run;

  /// Any one suffices. For a capability, these are the ones that it implies instead.
  [[nodiscard]] std::span<const Capability> capabilities() const;
  [[nodiscard]] std::span<const Extension> extensions() const;
};

enum class Quantifier : std::uint8_t { one, optional, any };

struct OperandInfo {
  OperandKind kind;
  Quantifier quantifier;
};

struct OpInfo {
  const char* name;
  Op op;
  OpClass op_class;
  bool has_type;
  bool has_result;
  /// True if no id can follow the leading ones.
  bool plain_tail;
  bool has_enumerants;
  std::uint8_t required_operands;
  /// How many operands from the start are ids, counting the type and the result.
  std::uint16_t leading_ids;
  TableRun operand_run;
  Availability availability;

  [[nodiscard]] std::span<const OperandInfo> operands() const;
  /// The word of the first operand after the type and the result.
  [[nodiscard]] std::uint32_t first_operand() const { return 1U + has_type + has_result; }
};

struct EnumerantInfo {
  const char* name;
  Word value;
  TableRun parameter_run;
  Availability availability;

  [[nodiscard]] std::span<const OperandInfo> parameters() const;
};

namespace detail {
extern const OpInfo* const op_infos;
/// By opcode, one more than its place in op_infos.
extern const std::array<std::uint16_t, 8192> op_rows;
}  // namespace detail

/// These return null or nothing for what is newer than the tables. A mask's enumerants are single bits.
[[nodiscard]] inline const OpInfo* find_op(Op op) {
  const std::size_t row = word(op) < detail::op_rows.size() ? detail::op_rows[word(op)] : 0;
  return row == 0 ? nullptr : &detail::op_infos[row - 1];
}
[[nodiscard]] const EnumerantInfo* find_enumerant(OperandKind kind, Word value);
[[nodiscard]] std::optional<Extension> find_extension(std::string_view name);

/// Empty unless the kind is an enumeration or a mask.
[[nodiscard]] std::span<const EnumerantInfo> enumerants(OperandKind kind);
[[nodiscard]] bool is_mask(OperandKind kind);

/// As in disassembly: "OpLoad", "FragCoord", "SPV_KHR_multiview". What has no name is given as a number.
[[nodiscard]] std::string name_of(Op op);
[[nodiscard]] std::string name_of(OperandKind kind, Word value);
[[nodiscard]] std::string_view name_of(OperandKind kind);
[[nodiscard]] std::string_view name_of(Extension extension);

/// 0 if the instruction has none, or is unknown.
[[nodiscard]] inline Id result_of(Instruction instruction) {
  const OpInfo* info = find_op(instruction.op());
  return info != nullptr && info->has_result ? instruction[info->has_type ? 2 : 1] : 0;
}

[[nodiscard]] inline Id result_type_of(Instruction instruction) {
  const OpInfo* info = find_op(instruction.op());
  return info != nullptr && info->has_type ? instruction[1] : 0;
}

constexpr bool is_terminator(Op op) {
  switch (op) {
    case Op::Branch:
    case Op::BranchConditional:
    case Op::Switch:
    case Op::Kill:
    case Op::Return:
    case Op::ReturnValue:
    case Op::Unreachable:
    case Op::TerminateInvocation:
    case Op::IgnoreIntersectionKHR:
    case Op::TerminateRayKHR:
    case Op::EmitMeshTasksEXT:
    case Op::AbortKHR:
      return true;
    default:
      return false;
  }
}

constexpr bool is_array(Op op) { return op == Op::TypeArray || op == Op::TypeRuntimeArray; }
constexpr bool is_variable(Op op) { return op == Op::Variable || op == Op::UntypedVariableKHR; }
constexpr bool calls_instruction_set(Op op) {
  return op == Op::ExtInst || op == Op::ExtInstWithForwardRefsKHR;
}

/// Specialization constants count.
[[nodiscard]] inline bool is_constant(Op op) {
  const OpInfo* info = find_op(op);
  return info != nullptr && info->op_class == OpClass::ConstantCreation;
}

constexpr bool is_id(OperandKind kind) {
  return kind == OperandKind::IdRef || kind == OperandKind::IdResultType || kind == OperandKind::IdResult ||
         kind == OperandKind::IdScope || kind == OperandKind::IdMemorySemantics;
}

/// What an instruction's own words do not say about its operands. Index::context_of supplies it.
struct OperandContext {
  /// An OpSwitch on a 64-bit selector, whose literals take two words.
  bool wide_literals = false;
  /// An OpExtInst of a set that mixes literals with its ids.
  bool opaque_arguments = false;
};

struct Operand {
  /// Never a pair: those come as their two halves. Opaque covers all the words that remain once something
  /// newer than the tables is met.
  OperandKind kind;
  std::uint32_t at;
  std::uint32_t size;
};

/// Steps through an instruction's operands, the parameters of its enumerants included.
class OperandReader {
 public:
  explicit OperandReader(Instruction instruction, OperandContext context = {});

  std::optional<Operand> next();

  /// These two say why `next` returned nothing.
  [[nodiscard]] bool lacks_operands() const { return lacks_operands_; }
  [[nodiscard]] bool has_stray_words() const { return at_ < instruction_.size(); }

 private:
  std::optional<OperandKind> next_kind();
  std::uint32_t size_of(OperandKind kind);
  void expect_parameters(OperandKind kind, Word value);

  Instruction instruction_;
  OperandContext context_;
  std::uint32_t at_ = 1;
  std::span<const OperandInfo> operands_;
  std::span<const OperandInfo> parameters_;
  /// The bits of the latest mask whose parameters are still to come.
  Word mask_bits_ = 0;
  OperandKind mask_kind_{};
  std::optional<OperandKind> second_of_pair_;
  bool opaque_ = false;
  bool lacks_operands_ = false;
};

/// Calls `visit(at)` with the position of each word that is an id, the type and the result included, in
/// order. The visitor may overwrite that word. Returns false if some words were opaque, and so may hide ids.
template <class Visit>
bool for_each_id(Instruction instruction, OperandContext context, const Visit& visit) {
  if (const OpInfo* info = find_op(instruction.op())) {
    const std::uint32_t end = std::min<std::uint32_t>(instruction.size(), info->leading_ids + 1U);
    if (info->plain_tail || end == instruction.size()) {
      for (std::uint32_t at = 1; at < end; ++at) visit(at);
      return true;
    }
  }
  // The commonest of the rest have one literal among their ids.
  const Op op = instruction.op();
  if (op == Op::Variable || op == Op::Function || (op == Op::ExtInst && !context.opaque_arguments)) {
    const std::uint32_t literal = op == Op::ExtInst ? 4 : 3;
    for (std::uint32_t at = 1; at < instruction.size(); ++at) {
      if (at != literal) visit(at);
    }
    return true;
  }
  OperandReader reader(instruction, context);
  while (const std::optional<Operand> operand = reader.next()) {
    if (operand->kind == OperandKind::Opaque) return false;
    if (is_id(operand->kind)) visit(operand->at);
  }
  return true;
}

}  // namespace kiln::spirv
