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
  /// The minor versions of SPIR-V 1 whose core has it. Before the first, one of its extensions is needed.
  std::uint8_t first_version;
  std::uint8_t last_version;
  TableRun capability_run;
  TableRun extension_run;

  /// Any one suffices. For a capability, these are the ones that it implies instead.
  [[nodiscard]] std::span<const Capability> capabilities() const;
  [[nodiscard]] std::span<const Extension> extensions() const;
  /// True if every module may use it.
  [[nodiscard]] bool unconditional() const {
    return first_version == 0 && last_version == never && capability_run.count == 0;
  }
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
  /// True if only literal integers follow the leading ids.
  bool plain_tail;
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

/// These return null or nothing for what is newer than the tables. A mask's enumerants are single bits.
[[nodiscard]] const OpInfo* find_op(Op op);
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
[[nodiscard]] Id result_of(Instruction instruction);
[[nodiscard]] Id result_type_of(Instruction instruction);

[[nodiscard]] bool is_terminator(Op op);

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
  OperandReader reader(instruction, context);
  while (const std::optional<Operand> operand = reader.next()) {
    if (operand->kind == OperandKind::Opaque) return false;
    if (is_id(operand->kind)) visit(operand->at);
  }
  return true;
}

}  // namespace kiln::spirv
