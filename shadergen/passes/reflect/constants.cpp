#include "shadergen/passes/reflect/constants.hpp"

#include <algorithm>

namespace kiln::reflection {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Op;
using spirv::Word;

constexpr Word max_components = 16;

ScalarConstant scalar_of_type(const spirv::Index& index, Id type, std::uint64_t bits) {
  const Instruction scalar = index.scalar_of(type);
  if (scalar.op() == Op::TypeBool) return {bits != 0, 1};
  const std::uint32_t width = std::clamp(scalar[2], 1U, 64U);
  return {bits & ~std::uint64_t{0} >> (64 - width), width};
}

std::optional<std::uint64_t> divide(Op op, ScalarConstant a, ScalarConstant b) {
  if (b.bits == 0) return std::nullopt;
  if (op == Op::UDiv) return a.bits / b.bits;
  if (op == Op::UMod) return a.bits % b.bits;
  // The least number divided by -1 would trap.
  if (b.as_signed() == -1) return op == Op::SDiv ? 0 - a.bits : 0;
  if (op == Op::SDiv) return a.as_signed() / b.as_signed();
  const std::int64_t remainder = a.as_signed() % b.as_signed();
  const bool takes_divisors_sign = op == Op::SMod && remainder != 0 && (remainder < 0) != (b.as_signed() < 0);
  return takes_divisors_sign ? remainder + b.as_signed() : remainder;
}

std::optional<std::uint64_t> shift(Op op, ScalarConstant a, ScalarConstant b) {
  if (b.bits >= a.width) return std::nullopt;
  if (op == Op::ShiftLeftLogical) return a.bits << b.bits;
  return op == Op::ShiftRightLogical ? a.bits >> b.bits : static_cast<std::uint64_t>(a.as_signed() >> b.bits);
}

/// Floats are left out: no operation that a shader may use turns one into an integer.
std::optional<std::uint64_t> calculate(Op op, ScalarConstant a, ScalarConstant b) {
  // clang-format off
  switch (op) {
    case Op::SConvert: return a.as_signed();
    case Op::UConvert: return a.bits;
    case Op::SNegate: return 0 - a.bits;
    case Op::Not: return ~a.bits;
    case Op::LogicalNot: return a.bits == 0;
    case Op::IAdd: return a.bits + b.bits;
    case Op::ISub: return a.bits - b.bits;
    case Op::IMul: return a.bits * b.bits;
    case Op::UDiv: case Op::UMod: case Op::SDiv: case Op::SRem: case Op::SMod: return divide(op, a, b);
    case Op::ShiftLeftLogical: case Op::ShiftRightLogical: case Op::ShiftRightArithmetic: return shift(op, a, b);
    case Op::BitwiseOr: case Op::LogicalOr: return a.bits | b.bits;
    case Op::BitwiseAnd: case Op::LogicalAnd: return a.bits & b.bits;
    case Op::BitwiseXor: return a.bits ^ b.bits;
    case Op::IEqual: case Op::LogicalEqual: return a.bits == b.bits;
    case Op::INotEqual: case Op::LogicalNotEqual: return a.bits != b.bits;
    case Op::ULessThan: return a.bits < b.bits;
    case Op::ULessThanEqual: return a.bits <= b.bits;
    case Op::UGreaterThan: return a.bits > b.bits;
    case Op::UGreaterThanEqual: return a.bits >= b.bits;
    case Op::SLessThan: return a.as_signed() < b.as_signed();
    case Op::SLessThanEqual: return a.as_signed() <= b.as_signed();
    case Op::SGreaterThan: return a.as_signed() > b.as_signed();
    case Op::SGreaterThanEqual: return a.as_signed() >= b.as_signed();
    default: return std::nullopt;
  }
  // clang-format on
}

bool is_unary(Op op) {
  return op == Op::SConvert || op == Op::UConvert || op == Op::SNegate || op == Op::Not ||
         op == Op::LogicalNot;
}

}  // namespace

Constants::Constants(const spirv::Index& index, std::span<const SpecValue> values)
    : index_(index), nodes_{{}, {.scalar = {0, 64}}}, node_ids_(index.module().bound) {
  // Constants are declared before their uses, so one pass settles them all.
  for (const Instruction instruction : index.module()[spirv::Section::globals]) {
    if (const NodeId node = declare(instruction, values); node != unknown) node_ids_[instruction[2]] = node;
  }
}

ScalarConstant Constants::literal(const spirv::Index& index, Instruction constant) {
  const bool is_true = constant.op() == Op::ConstantTrue || constant.op() == Op::SpecConstantTrue;
  return scalar_of_type(index, constant[1], is_true ? 1 : std::uint64_t{constant[4]} << 32 | constant[3]);
}

Constants::NodeId Constants::part(NodeId whole, Word at) const {
  if (whole == zero) return zero;
  return at < nodes_[whole].parts.size() ? nodes_[whole].parts[at] : unknown;
}

std::optional<ScalarConstant> Constants::scalar_at(NodeId node) const {
  if (node == unknown || !nodes_[node].parts.empty()) return std::nullopt;
  return nodes_[node].scalar;
}

Constants::NodeId Constants::add(Node node) {
  nodes_.push_back(std::move(node));
  return static_cast<NodeId>(nodes_.size() - 1);
}

Constants::NodeId Constants::declare(Instruction constant, std::span<const SpecValue> values) {
  switch (constant.op()) {
    case Op::SpecConstant:
    case Op::SpecConstantTrue:
    case Op::SpecConstantFalse: {
      ScalarConstant scalar = literal(index_, constant);
      const std::optional<Word> id = index_.decoration_value(constant[2], spirv::Decoration::SpecId);
      for (const SpecValue& value : values) {
        if (value.id == id) scalar = scalar_of_type(index_, constant[1], value.bits);
      }
      return add({scalar});
    }
    case Op::Constant:
    case Op::ConstantTrue:
    case Op::ConstantFalse:
      return add({literal(index_, constant)});
    case Op::ConstantNull:
      return zero;
    case Op::ConstantComposite:
    case Op::SpecConstantComposite: {
      Node composite;
      for (const Id id : constant.words(3)) composite.parts.push_back(node_of(id));
      return add(std::move(composite));
    }
    case Op::ConstantCompositeReplicateEXT:
    case Op::SpecConstantCompositeReplicateEXT: {
      // Only a short vector can be a workgroup's size, and an array may be of any length.
      const Instruction type = index_.definition(constant[1]);
      if (type.op() != Op::TypeVector || type[3] > 4) return unknown;
      return add({.parts = std::vector<NodeId>(type[3], node_of(constant[3]))});
    }
    case Op::SpecConstantOp:
      return evaluate(constant);
    default:
      return unknown;
  }
}

Constants::NodeId Constants::evaluate(Instruction expression) {
  const auto op = expression.as<Op>(3);
  const Id type = expression[1];
  const NodeId a = node_of(expression[4]);
  const NodeId b = node_of(expression[5]);
  const NodeId c = node_of(expression[6]);
  if (op == Op::VectorShuffle) return shuffle(expression);
  if (op == Op::CompositeInsert) return insert(a, b, type, expression.words(6));
  if (op == Op::CompositeExtract) {
    NodeId node = a;
    for (const Word at : expression.words(5)) node = part(node, at);
    return node;
  }
  const Instruction vector = index_.definition(type);
  const bool selects_whole = op == Op::Select && scalar_at(a);
  if (vector.op() != Op::TypeVector || selects_whole) return apply(op, type, a, b, c);
  Node result;
  for (Word at = 0; at < std::min(vector[3], max_components); ++at) {
    result.parts.push_back(apply(op, type, part(a, at), part(b, at), part(c, at)));
  }
  return add(std::move(result));
}

Constants::NodeId Constants::apply(Op op, Id type, NodeId a, NodeId b, NodeId c) {
  const std::optional<ScalarConstant> first = scalar_at(a);
  if (!first) return unknown;
  if (op == Op::Select) return first->bits != 0 ? b : c;
  const std::optional<ScalarConstant> second = is_unary(op) ? first : scalar_at(b);
  const std::optional<std::uint64_t> bits = second ? calculate(op, *first, *second) : std::nullopt;
  return bits ? add({scalar_of_type(index_, type, *bits)}) : unknown;
}

Constants::NodeId Constants::insert(NodeId value, NodeId whole, Id type, spirv::Words path) {
  if (path.empty()) return value;
  const Id part_type = index_.part_type(type, path[0]);
  Node changed = nodes_[whole];
  // A null or undefined whole has no parts yet. Compilers build only vectors from those.
  if (changed.parts.empty()) changed.parts.assign(max_components, whole == zero ? zero : unknown);
  if (part_type == 0 || path[0] >= changed.parts.size()) return unknown;
  changed.parts[path[0]] = insert(value, changed.parts[path[0]], part_type, path.subspan(1));
  return add(std::move(changed));
}

Constants::NodeId Constants::shuffle(Instruction expression) {
  const Word first_size = index_.definition(index_.type_of(expression[4]))[3];
  Node result;
  for (const Word at : expression.words(6)) {
    result.parts.push_back(at < first_size ? part(node_of(expression[4]), at)
                                           : part(node_of(expression[5]), at - first_size));
  }
  return add(std::move(result));
}

}  // namespace kiln::reflection
