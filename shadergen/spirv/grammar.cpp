#include "shadergen/spirv/grammar.hpp"

#include <iterator>
#include <utility>

namespace kiln::spirv {
namespace {

struct KindInfo {
  const char* name;
  bool is_mask;
  struct {
    std::uint16_t first;
    std::uint16_t count;
  } enumerants;
};

#include "shadergen/spirv/generated/grammar.inc"

}  // namespace

constexpr const OpInfo* detail::op_infos = op_table;

constexpr std::remove_const_t<decltype(detail::op_rows)> detail::op_rows = [] {
  std::remove_const_t<decltype(op_rows)> rows{};
  std::uint16_t row = 0;
  for (const OpInfo& info : op_table) rows.at(word(info.op)) = ++row;
  return rows;
}();

std::span<const Capability> Availability::capabilities() const {
  return {capability_pool + capability_run.first, capability_run.count};
}

std::span<const Extension> Availability::extensions() const {
  return {extension_pool + extension_run.first, extension_run.count};
}

std::span<const OperandInfo> OpInfo::operands() const {
  return {operand_pool + operand_run.first, operand_run.count};
}

std::span<const OperandInfo> EnumerantInfo::parameters() const {
  return {operand_pool + parameter_run.first, parameter_run.count};
}

std::span<const EnumerantInfo> enumerants(OperandKind kind) {
  const auto [first, count] = kind_table[word(kind)].enumerants;
  return {enumerant_table + first, count};
}

bool is_mask(OperandKind kind) { return kind_table[word(kind)].is_mask; }

const EnumerantInfo* find_enumerant(OperandKind kind, Word value) {
  const std::span<const EnumerantInfo> all = enumerants(kind);
  // The common values count up from 0.
  if (value < all.size() && all[value].value == value) return &all[value];
  const auto found = std::ranges::lower_bound(all, value, {}, &EnumerantInfo::value);
  return found != all.end() && found->value == value ? &*found : nullptr;
}

std::optional<Extension> find_extension(std::string_view name) {
  const auto* found = std::ranges::lower_bound(extension_names, name);
  if (found == std::end(extension_names) || *found != name) return std::nullopt;
  return static_cast<Extension>(found - extension_names);
}

std::string name_of(Op op) {
  const OpInfo* info = find_op(op);
  return info != nullptr ? info->name : "opcode " + std::to_string(word(op));
}

std::string name_of(OperandKind kind, Word value) {
  const EnumerantInfo* info = find_enumerant(kind, value);
  return info != nullptr ? info->name : std::to_string(value);
}

std::string_view name_of(OperandKind kind) { return kind_table[word(kind)].name; }

std::string_view name_of(Extension extension) { return extension_names[word(extension)]; }

OperandReader::OperandReader(Instruction instruction, OperandContext context)
    : instruction_(instruction), context_(context) {
  const OpInfo* info = find_op(instruction.op());
  opaque_ = info == nullptr;
  if (info != nullptr) operands_ = info->operands();
}

std::optional<Operand> OperandReader::next() {
  if (opaque_) {
    if (!has_stray_words()) return std::nullopt;
    const std::uint32_t at = std::exchange(at_, instruction_.size());
    return Operand{OperandKind::Opaque, at, at_ - at};
  }
  const std::optional<OperandKind> kind = next_kind();
  if (!kind) return std::nullopt;
  const Operand operand{*kind, at_, size_of(*kind)};
  if (operand.at + operand.size > instruction_.size()) {
    lacks_operands_ = true;
    return std::nullopt;
  }
  at_ += operand.size;
  if (!is_id(*kind)) expect_parameters(*kind, instruction_[operand.at]);
  return operand;
}

std::optional<OperandKind> OperandReader::next_kind() {
  if (second_of_pair_) return std::exchange(second_of_pair_, std::nullopt);
  // A mask's parameters come in the order of its bits.
  for (; parameters_.empty() && mask_bits_ != 0; mask_bits_ &= mask_bits_ - 1) {
    parameters_ = find_enumerant(mask_kind_, mask_bits_ & -mask_bits_)->parameters();
  }
  std::span<const OperandInfo>& expected = parameters_.empty() ? operands_ : parameters_;
  if (expected.empty()) return std::nullopt;
  const OperandInfo operand = expected.front();
  if (operand.quantifier != Quantifier::one && !has_stray_words()) return std::nullopt;
  if (operand.quantifier != Quantifier::any) expected = expected.subspan(1);

  switch (operand.kind) {
    case OperandKind::PairLiteralIntegerIdRef:
      second_of_pair_ = OperandKind::IdRef;
      return OperandKind::LiteralInteger;
    case OperandKind::PairIdRefLiteralInteger:
      second_of_pair_ = OperandKind::LiteralInteger;
      return OperandKind::IdRef;
    case OperandKind::PairIdRefIdRef:
      second_of_pair_ = OperandKind::IdRef;
      return OperandKind::IdRef;
    default:
      return operand.kind;
  }
}

std::uint32_t OperandReader::size_of(OperandKind kind) {
  switch (kind) {
    case OperandKind::LiteralString:
      return word(string_words(instruction_.string(at_)));
    case OperandKind::LiteralContextDependentNumber:
      return std::max(1U, instruction_.size() - at_);
    case OperandKind::LiteralInteger:
      return context_.wide_literals ? 2 : 1;
    default:
      return 1;
  }
}

void OperandReader::expect_parameters(OperandKind kind, Word value) {
  if (kind == OperandKind::LiteralExtInstInteger) {
    opaque_ = context_.opaque_arguments;
  } else if (kind == OperandKind::LiteralSpecConstantOpInteger) {
    const OpInfo* info = value <= 0xFFFF ? find_op(static_cast<Op>(value)) : nullptr;
    opaque_ = info == nullptr || !info->has_type;
    if (!opaque_) operands_ = info->operands().subspan(2);
  } else if (is_mask(kind)) {
    for (Word bits = value; bits != 0; bits &= bits - 1)
      opaque_ |= find_enumerant(kind, bits & -bits) == nullptr;
    // A mask among another enumerant's parameters has none of its own.
    if (mask_bits_ == 0) {
      mask_kind_ = kind;
      mask_bits_ = value;
    }
  } else if (const EnumerantInfo* info = find_enumerant(kind, value)) {
    if (info->parameter_run.count != 0) parameters_ = info->parameters();
  } else {
    // Only these two kinds have enumerants with parameters.
    opaque_ = kind == OperandKind::Decoration || kind == OperandKind::ExecutionMode;
  }
}

}  // namespace kiln::spirv
