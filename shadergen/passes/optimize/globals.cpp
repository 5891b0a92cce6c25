#include "shadergen/passes/optimize/globals.hpp"

#include <algorithm>

namespace kiln::ssa {
namespace {

using spirv::Decoration;
using spirv::ScalarKind;

/// Older compilers leave Volatile off these.
bool changes_while_running(spirv::BuiltIn built_in) {
  return built_in == spirv::BuiltIn::HelperInvocation || built_in == spirv::BuiltIn::RayTmaxKHR;
}

std::uint32_t trait_of(const Node& decoration) {
  const bool is_on_member =
      decoration.op != Op::Decorate && decoration.op != Op::DecorateId && decoration.op != Op::DecorateString;
  const std::size_t at = is_on_member ? 1 : 0;
  switch (static_cast<Decoration>(decoration[at])) {
    case Decoration::RelaxedPrecision:
      return relaxed_precision;
    case Decoration::NoContraction:
    case Decoration::NoSignedWrap:
    case Decoration::NoUnsignedWrap:
      return arithmetic_hint;
    case Decoration::NonUniform:
      return non_uniform;
    case Decoration::Aliased:
    case Decoration::AliasedPointer:
    case Decoration::Restrict:
    case Decoration::RestrictPointer:
      return aliasing;
    case Decoration::NonWritable:
    case Decoration::NonReadable:
      return access_limit;
    case Decoration::Volatile:
    case Decoration::Coherent:
      return changes_unseen;
    case Decoration::BuiltIn:
      return changes_while_running(static_cast<spirv::BuiltIn>(decoration[at + 1])) ? changes_unseen
                                                                                    : other_trait;
    case Decoration::BufferBlock:
      return buffer_block;
    default:
      return other_trait;
  }
}

std::uint32_t saturated(std::uint64_t count) { return word(std::min<std::uint64_t>(count, 1U << 30)); }

}  // namespace

Globals::Globals() : decorations_(1) { reserve(); }

std::span<Word> Globals::allocate(std::size_t count) {
  if (count == 0) return {};
  return {static_cast<Word*>(arena_.allocate(count * sizeof(Word), alignof(Word))), count};
}

std::span<Word> Globals::keep(Words words) {
  const std::span<Word> kept = allocate(words.size());
  std::ranges::copy(words, kept.begin());
  return kept;
}

Id Globals::reserve() {
  shapes_.emplace_back();
  return nodes_.add({});
}

void Globals::define(Id id, const Node& node) {
  nodes_[id] = node;
  order_.push_back(id);
  shapes_[id] = measure(node);
  // A struct may hold a pointer whose type is still to come.
  if (node.op == Op::TypeForwardPointer) shapes_[node[0]].is_data = true;
  const bool is_shared = is_constant(id) || node.op == Op::Undef || node.op == Op::TypeBool ||
                         node.op == Op::TypeInt || node.op == Op::TypeVector || node.op == Op::TypePointer;
  if (is_shared && node.decorations == 0 && find(node.op, node.type, node.operands) == 0)
    declarations_.emplace(hash_of(node.op, node.type, node.operands), id);
}

Shape Globals::measure(const Node& type) const {
  switch (type.op) {
    case Op::TypeBool:
    case Op::TypeInt:
    case Op::TypeFloat:
      return {.is_data = true};
    case Op::TypePointer:
      return {.is_data = type[0] == word(spirv::StorageClass::PhysicalStorageBuffer)};
    case Op::TypeVector:
      return type[1] <= 4 ? Shape{.parts = type[1], .is_data = shape(type[0]).is_data} : Shape{};
    case Op::TypeMatrix:
      return {.parts = type[1], .leaves = type[1], .is_data = shape(type[0]).is_data};
    case Op::TypeRuntimeArray:
      return {.is_volatile = shape(type[0]).is_volatile};
    case Op::TypeArray: {
      const std::optional<spirv::Scalar> length = scalar(type[1]);
      Shape array = shape(type[0]);
      array.parts = length ? saturated(length->bits) : 0;
      array.leaves = saturated(length ? std::uint64_t{std::max(array.leaves, 1U)} * array.parts : ~0U);
      return array;
    }
    case Op::TypeStruct: {
      Shape whole{word(type.operands.size()), 0, true, has_trait(type, changes_unseen)};
      for (const Id member : type.operands) {
        whole.leaves = saturated(std::uint64_t{whole.leaves} + std::max(shape(member).leaves, 1U));
        whole.is_data &= shape(member).is_data;
        whole.is_volatile |= shape(member).is_volatile;
      }
      return whole;
    }
    default:
      return {};
  }
}

Id Globals::find(Op op, Id type, Words operands) const {
  for (auto [entry, end] = declarations_.equal_range(hash_of(op, type, operands)); entry != end; ++entry) {
    const Node& known = nodes_[entry->second];
    if (known.op == op && known.type == type && std::ranges::equal(known.operands, operands))
      return entry->second;
  }
  return 0;
}

Id Globals::declare(Op op, Id type, Words operands) {
  if (const Id known = find(op, type, operands)) return known;
  const Id id = reserve();
  define(id, {.op = op, .type = type, .operands = keep(operands), .literals = literals_of(op)});
  return id;
}

Id Globals::pointer_type(spirv::StorageClass storage, Id pointee) {
  return declare(Op::TypePointer, 0, std::array{word(storage), pointee});
}

Id Globals::constant(Id scalar_type, std::uint64_t bits) {
  const Node& type = (*this)[scalar_type];
  if (type.op == Op::TypeBool) return declare(bits != 0 ? Op::ConstantTrue : Op::ConstantFalse, scalar_type);
  const std::array halves{word(bits), word(bits >> 32)};
  return declare(Op::Constant, scalar_type, Words(halves).first(type[0] == 64 ? 2 : 1));
}

Id Globals::part_type(Id type, Word part) const {
  if (part >= shape(type).parts) return 0;
  return (*this)[type][(*this)[type].op == Op::TypeStruct ? part : 0];
}

Id Globals::without_arrays(Id type) const {
  while ((*this)[type].op == Op::TypeArray || (*this)[type].op == Op::TypeRuntimeArray)
    type = (*this)[type][0];
  return type;
}

std::optional<spirv::ScalarType> Globals::scalar_type(Id type) const {
  const Node& node = (*this)[type];
  if (node.op == Op::TypeBool) return spirv::ScalarType{};
  if (node[0] != 32 && node[0] != 64) return std::nullopt;
  if (node.op == Op::TypeInt) return spirv::ScalarType{ScalarKind::integer, node[0]};
  if (node.op == Op::TypeFloat) return spirv::ScalarType{ScalarKind::floating, node[0]};
  return std::nullopt;
}

bool Globals::is_constant(Id id) const {
  const Op op = (*this)[id].op;
  return op == Op::Constant || op == Op::ConstantComposite || op == Op::ConstantTrue ||
         op == Op::ConstantFalse || op == Op::ConstantNull;
}

std::optional<spirv::Scalar> Globals::scalar(Id id) const {
  const Node& node = (*this)[id];
  const std::optional<spirv::ScalarType> type = is_constant(id) ? scalar_type(node.type) : std::nullopt;
  if (!type) return std::nullopt;
  return spirv::Scalar{*type, node.op == Op::ConstantTrue ? 1 : std::uint64_t{node[1]} << 32 | node[0]};
}

Id Globals::constant_part(Id id, Word part) {
  const Node& node = (*this)[id];
  const Id type = part_type(node.type, part);
  if (type == 0) return 0;
  if (node.op == Op::ConstantComposite) return (*this)[node[part]].type == type ? node[part] : 0;
  if (node.op != Op::ConstantNull || pointee(type) != 0) return 0;
  return scalar_type(type) ? constant(type, 0) : declare(Op::ConstantNull, type);
}

std::uint32_t Globals::add_decorations(const std::vector<Node>& list) {
  if (list.empty()) return 0;
  std::vector<Word> key;
  for (const Node& decoration : list) {
    key.push_back(spirv::first_word(decoration.op, decoration.operands.size()));
    key.insert(key.end(), decoration.operands.begin(), decoration.operands.end());
  }
  const auto [entry, is_new] = decoration_numbers_.try_emplace(std::move(key), word(decorations_.size()));
  if (!is_new) return entry->second;
  Decorations& added = decorations_.emplace_back(Decorations{list});
  for (const Node& decoration : list) added.traits |= trait_of(decoration);
  has_volatile_memory |= (added.traits & changes_unseen) != 0;
  return entry->second;
}

std::uint32_t Globals::only(Decoration decoration) {
  return add_decorations(
      {{.op = Op::Decorate, .operands = keep(std::array{word(decoration)}), .literals = ~0U}});
}

std::uint32_t Globals::precision_of(const Node& node) {
  if (!has_trait(node, relaxed_precision)) return 0;
  if (relaxed_ == 0) relaxed_ = only(Decoration::RelaxedPrecision);
  return relaxed_;
}

}  // namespace kiln::ssa
