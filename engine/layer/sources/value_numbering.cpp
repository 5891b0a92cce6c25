#include "engine/layer/sources/value_numbering.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kiln::layer {
namespace {

using spirv::Decoration;
using spirv::Instruction;
using spirv::Op;
using spirv::Section;
using spirv::Word;

constexpr std::array telling_decorations{Decoration::Location,      Decoration::Component,
                                         Decoration::Index,         Decoration::Binding,
                                         Decoration::DescriptorSet, Decoration::InputAttachmentIndex,
                                         Decoration::BuiltIn,       Decoration::SpecId,
                                         Decoration::Offset,        Decoration::NoPerspective};

/// Empty unless it is a 32-bit number, or a vector of them.
std::string literal_of(const spirv::Index& index, Instruction constant) {
  const Instruction type = index.definition(constant[1]);
  if (constant.op() == Op::ConstantComposite && type.op() == Op::TypeVector) {
    std::vector<std::string> parts;
    for (const spirv::Id member : constant.words(3))
      parts.push_back(literal_of(index, index.definition(member)));
    const bool is_float = index.definition(type[2]).op() == Op::TypeFloat;
    return fmt::format("{}vec{}({})", is_float ? "" : "i", parts.size(), fmt::join(parts, ","));
  }
  if (constant.op() != Op::Constant || type[2] != 32) return {};
  if (type.op() == Op::TypeInt) return std::to_string(static_cast<std::int32_t>(constant[3]));
  const auto number = std::bit_cast<float>(constant[3]);
  if (!std::isfinite(number)) return {};
  const std::string text = fmt::format("{}", number);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

bool is_debug_information(const spirv::Index& index, Instruction instruction) {
  if (!spirv::calls_instruction_set(instruction.op())) return false;
  return index.definition(instruction[3]).string(2).find("DebugInfo") != std::string_view::npos;
}

bool has_effect(Op op) {
  constexpr std::array without{Op::Label,     Op::Line,   Op::NoLine,         Op::Nop,
                               Op::LoopMerge, Op::Branch, Op::SelectionMerge, Op::BranchConditional,
                               Op::Switch,    Op::Return, Op::Unreachable};
  return std::ranges::count(without, op) == 0;
}

}  // namespace

Fingerprint ValueNumbering::run(spirv::Id entry) {
  for (const Instruction instruction : index_.module()[Section::globals]) number_global(instruction);
  for (const Instruction mode : index_.module()[Section::execution_modes]) {
    if (mode[1] == entry) add_mode(mode);
  }
  const std::vector<const spirv::Function*> functions = index_.call_tree(entry);
  print_.looks_optimized = functions.size() == 1;
  for (const spirv::Function* function : functions) number_function(*function);
  return std::move(print_);
}

Hash ValueNumbering::decorations_of(spirv::Id id) const {
  using enum spirv::StorageClass;
  // Only some releases of glslang keep a payload's location, which means nothing in SPIR-V.
  constexpr std::array of_rays{RayPayloadKHR, IncomingRayPayloadKHR, CallableDataKHR,
                               IncomingCallableDataKHR};
  if (spirv::is_variable(index_.definition(id).op()) &&
      std::ranges::count(of_rays, index_.storage_of(id)) != 0)
    return 0;
  Hash sum = 0;
  index_.for_each_annotation(id, [&](const spirv::Annotation& annotation) {
    if (std::ranges::count(telling_decorations, annotation.decoration) != 0)
      sum += mix(annotation.decoration, annotation.member,
                 annotation.parameters.empty() ? 0 : annotation.parameters[0]);
  });
  return sum;
}

/// The words from `first` on, with each id's hash in its place.
Hashes ValueNumbering::operands_of(Instruction instruction, std::uint32_t first) {
  const spirv::Words words = instruction.words(first);
  Hashes operands(words.begin(), words.end());
  index_.for_each_id(instruction, [&](std::uint32_t at) {
    if (at >= first) operands[at - first] = is_in_function_ ? use(instruction[at]) : values_[instruction[at]];
  });
  return operands;
}

Hash ValueNumbering::operation(Op op, Hashes operands) {
  const bool commutes = op == Op::FAdd || op == Op::FMul || op == Op::IAdd || op == Op::IMul || op == Op::Dot;
  if (commutes) std::ranges::sort(operands);
  // glslang has changed its mind about `!=`.
  Hash hash = mix(op == Op::FOrdNotEqual ? Op::FUnordNotEqual : op);
  for (const Hash operand : operands) hash = mix(hash, operand);
  return hash;
}

Hash ValueNumbering::compose(Hashes parts) {
  const Hash hash = operation(Op::CompositeConstruct, parts);
  composites_.emplace(hash, std::move(parts));
  return hash;
}

Hash ValueNumbering::part(Hash whole, Hash at) const {
  const auto known = composites_.find(whole);
  if (whole == undefined) return undefined;
  return known != composites_.end() && at < known->second.size() ? known->second[at] : mix(whole, at);
}

Word ValueNumbering::part_count(spirv::Id type) const {
  constexpr Word most = 16;
  const Instruction definition = index_.definition(type);
  return definition.op() == Op::TypeVector || definition.op() == Op::TypeMatrix
             ? std::min(definition[3], most)
             : 0;
}

Hash ValueNumbering::in_parts(Hash whole, spirv::Id type) {
  Hashes parts(part_count(type));
  for (Word at = 0; at < parts.size(); ++at)
    parts[at] = in_parts(part(whole, at), index_.part_type(type, at));
  return parts.empty() ? whole : compose(std::move(parts));
}

Hash ValueNumbering::scalar_constant(spirv::Id type, spirv::Words bits) {
  return mix(Op::Constant, values_[type], bits.empty() ? 0 : bits[0], bits.size() > 1 ? bits[1] : 0);
}

Hash ValueNumbering::zero_of(spirv::Id type) {
  const Word count = part_count(type);
  if (count != 0) return compose(Hashes(count, zero_of(index_.part_type(type, 0))));
  return scalar_constant(type, {});
}

void ValueNumbering::number_global(Instruction instruction) {
  const spirv::Id id = spirv::result_of(instruction);
  const spirv::Id type = spirv::result_type_of(instruction);
  const Op op = instruction.op();
  if (id == 0) return;
  Hashes operands = operands_of(instruction, type != 0 ? 3 : 2);
  if (op == Op::ConstantComposite || op == Op::SpecConstantComposite) {
    values_[id] = compose(std::move(operands));
  } else if (op == Op::Undef) {
    values_[id] = undefined;
  } else if (op == Op::Constant) {
    values_[id] = scalar_constant(type, instruction.words(3));
  } else if (op == Op::ConstantNull) {
    values_[id] = zero_of(type);
  } else if (op == Op::TypeStruct && index_.has_decoration(id, Decoration::BuiltIn, 0)) {
    // Compilers differ in which of gl_PerVertex's members they declare.
    values_[id] = mix(op);
  } else if (op == Op::TypeStruct && index_.has_decoration(id, Decoration::Offset, 0)) {
    // `glslc -Os` drops a block's unused members, so those that are used go by their offsets.
    values_[id] = mix(op, Decoration::Offset);
    layouts_[id] = operation(op, std::move(operands)) + decorations_of(id);
  } else {
    if (type != 0) operands.insert(operands.begin(), values_[type]);
    values_[id] = operation(op, std::move(operands)) + decorations_of(id);
  }
}

void ValueNumbering::add_mode(Instruction mode) {
  Hashes operands(mode.words(2).begin(), mode.words(2).end());
  if (mode.as<spirv::ExecutionMode>(2) == spirv::ExecutionMode::LocalSizeId) {
    operands[0] = spirv::word(spirv::ExecutionMode::LocalSize);
    for (std::size_t at = 1; at < operands.size(); ++at) operands[at] = index_.definition(mode[2 + at])[3];
  } else if (mode.op() == Op::ExecutionModeId) {
    operands.resize(1);
  }
  for (std::size_t at = 0; at < operands.size(); ++at) {
    print_.interface_items.push_back(mix(operands[0], at, operands[at]));
    if (at != 0) add_literal(std::to_string(operands[at]));
  }
}

Hash ValueNumbering::use(spirv::Id id) {
  const Instruction definition = index_.definition(id);
  if (!definition) return id;
  const bool is_variable = spirv::is_variable(definition.op());
  if ((!is_variable && !spirv::is_constant(definition.op())) || !used_.insert(id).second) return values_[id];
  if (!is_variable) {
    note_constant(definition);
  } else if (const auto storage = definition.as<spirv::StorageClass>(3);
             storage == spirv::StorageClass::Function || storage == spirv::StorageClass::Private ||
             storage == spirv::StorageClass::Workgroup) {
    // Only its turn tells one of these from another of its type.
    values_[id] = mix(values_[id], ++variable_counts_[values_[id]]);
    note_lengths(index_.pointee_of(id));
  } else {
    print_.interface_items.push_back(values_[id]);
    note_lengths(index_.pointee_of(id));
  }
  return values_[id];
}

/// A define often gives an array's length.
void ValueNumbering::note_lengths(spirv::Id type) {
  const Instruction definition = index_.definition(type);
  if (!used_.insert(type).second) return;
  if (definition.op() == Op::TypeArray) add_literal(literal_of(index_, index_.definition(definition[3])));
  if (spirv::is_array(definition.op())) note_lengths(definition[2]);
  if (definition.op() != Op::TypeStruct) return;
  print_.block_layouts += layouts_[type];
  for (const spirv::Id member : definition.words(2)) note_lengths(member);
}

void ValueNumbering::note_constant(Instruction constant) {
  print_.traits.push_back(values_[constant[2]]);
  add_literal(literal_of(index_, constant));
  if (constant.op() != Op::ConstantComposite) return;
  for (const spirv::Id member : constant.words(3)) use(member);
}

void ValueNumbering::add_literal(std::string text) {
  constexpr std::size_t most = 512;
  if (!text.empty() && print_.literals.size() < most && std::ranges::count(print_.literals, text) == 0)
    print_.literals.push_back(std::move(text));
}

void ValueNumbering::number_function(const spirv::Function& function) {
  is_in_function_ = true;
  Word parameters = 0;
  for (const Instruction instruction : function.code) {
    if (instruction.op() == Op::FunctionParameter)
      values_[instruction[2]] = in_parts(mix(values_[instruction[1]], parameters++), instruction[1]);
  }
  if (function.blocks.empty()) return;
  conditions_[function.blocks.front().label] = 0;
  std::vector<Instruction> phis;
  for (const spirv::Block& block : function.blocks) {
    // Old compilers keep the code after a return.
    const auto condition = conditions_.find(block.label);
    if (condition == conditions_.end()) continue;
    condition_ = condition->second;
    for (const Instruction instruction : block.code) {
      if (instruction.op() == Op::Phi) phis.push_back(instruction);
      number_instruction(instruction);
    }
    pass_conditions(block);
    numbered_.insert(block.label);
  }
  for (const Instruction phi : phis) close_phi(phi);
}

void ValueNumbering::pass_conditions(const spirv::Block& block) {
  const Instruction branch = block.terminator;
  if (block.merge) conditions_.try_emplace(block.merge[1], condition_);
  if (branch.op() == Op::Branch) conditions_.try_emplace(branch[1], condition_);
  if (branch.op() != Op::BranchConditional && branch.op() != Op::Switch) return;
  const Hash selector = use(branch[1]);
  add_branch(selector);
  index_.for_each_id(branch, [&](std::uint32_t at) {
    const Word outcome = branch.op() == Op::Switch && at > 2 ? branch[at - 1] : ~at;
    if (at > 1) conditions_.try_emplace(branch[at], mix(selector, outcome));
  });
}

void ValueNumbering::add_effect(Hash effect) { print_.effects.push_back(mix(condition_, effect)); }

/// A write to some components may be a write to all, in which the others keep their values.
void ValueNumbering::add_store(Hash place, Hash value, spirv::Id type) {
  const Word count = part_count(type);
  for (Word at = 0; at < count; ++at) add_store(mix(place, at), part(value, at), index_.part_type(type, at));
  if (count == 0 && value != place) add_effect(mix(Op::Store, place, value));
}

void ValueNumbering::number_instruction(Instruction instruction) {
  const Op op = instruction.op();
  const spirv::Id id = spirv::result_of(instruction);
  const spirv::Id type = spirv::result_type_of(instruction);
  if (op == Op::Variable) {
    values_[id] = mix(values_[type], values_[instruction[4]]);
    const Op held = index_.definition(index_.pointee_of(id)).op();
    print_.looks_optimized &= held == Op::TypeArray || held == Op::TypeStruct || held == Op::TypeRayQueryKHR;
  } else if (op == Op::Store) {
    const Hash value = use(instruction[2]);
    add_store(use(instruction[1]), value, index_.type_of(instruction[2]));
  } else if (op == Op::Kill || op == Op::TerminateInvocation || op == Op::DemoteToHelperInvocation) {
    add_effect(mix(Op::Kill));
  } else if (is_debug_information(index_, instruction)) {
    return;
  } else if (type != 0) {
    values_[id] = in_parts(value_of(instruction), type);
    const spirv::OpInfo* info = spirv::find_op(op);
    const bool is_void = index_.definition(type).op() == Op::TypeVoid;
    if (is_void || op == Op::FunctionCall || info->op_class == spirv::OpClass::Atomic)
      add_effect(values_[id]);
  } else if (has_effect(op)) {
    add_effect(operation(op, operands_of(instruction, 1)));
  }
}

Hash ValueNumbering::value_of(Instruction instruction) {
  switch (instruction.op()) {
    case Op::Load:
    case Op::CopyObject:
    case Op::CopyLogical:
      return use(instruction[3]);
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
      return place_of(instruction);
    case Op::CompositeExtract:
      return extracted(instruction);
    case Op::CompositeInsert:
      return inserted(use(instruction[4]), instruction[1], instruction.words(5), use(instruction[3]));
    case Op::CompositeConstruct:
      return constructed(instruction);
    case Op::VectorShuffle:
      return shuffled(instruction);
    case Op::Phi:
      return merged(instruction);
    case Op::Undef:
      return undefined;
    default:
      return computed(instruction);
  }
}

Hash ValueNumbering::step_into(spirv::Id type, Word at) const {
  return index_.decoration_value(type, Decoration::Offset, at).value_or(at);
}

Hash ValueNumbering::extracted(Instruction instruction) {
  Hash value = use(instruction[3]);
  spirv::Id type = index_.type_of(instruction[3]);
  for (const Word at : instruction.words(4)) {
    value = part(value, composites_.contains(value) ? at : step_into(type, at));
    type = index_.part_type(type, at);
  }
  return value;
}

Hash ValueNumbering::place_of(Instruction chain) {
  Hash place = use(chain[3]);
  spirv::Id type = index_.pointee_of(chain[3]);
  for (const spirv::Id at : chain.words(4)) {
    const std::optional<std::uint64_t> fixed = index_.constant_value(at);
    const auto member = static_cast<Word>(fixed.value_or(0));
    place = mix(place, fixed ? step_into(type, member) : use(at));
    type = index_.part_type(type, member);
  }
  return place;
}

Hash ValueNumbering::inserted(Hash whole, spirv::Id type, spirv::Words path, Hash value) {
  if (path.empty()) return value;
  const Hash changed =
      inserted(part(whole, path[0]), index_.part_type(type, path[0]), path.subspan(1), value);
  Hashes parts(part_count(type));
  for (Word at = 0; at < parts.size(); ++at) parts[at] = at == path[0] ? changed : part(whole, at);
  return parts.empty() ? mix(whole, path[0], changed) : compose(std::move(parts));
}

void ValueNumbering::append_components(spirv::Id value, Hashes& components) {
  const Hash whole = use(value);
  const Word count = part_count(index_.type_of(value));
  for (Word at = 0; at < count; ++at) components.push_back(part(whole, at));
  if (count == 0) components.push_back(whole);
}

Hash ValueNumbering::constructed(Instruction instruction) {
  if (index_.definition(instruction[1]).op() != Op::TypeVector) return compose(operands_of(instruction, 3));
  Hashes components;
  for (const spirv::Id value : instruction.words(3)) append_components(value, components);
  return compose(std::move(components));
}

Hash ValueNumbering::shuffled(Instruction instruction) {
  Hashes both;
  append_components(instruction[3], both);
  append_components(instruction[4], both);
  Hashes chosen;
  for (const Word at : instruction.words(5)) chosen.push_back(at < both.size() ? both[at] : 0);
  return compose(std::move(chosen));
}

Hash ValueNumbering::merged(Instruction phi) {
  Hash sum = mix(Op::Phi);
  for (std::uint32_t at = 3; at + 1 < phi.size(); at += 2) {
    const auto condition = conditions_.find(phi[at + 1]);
    if (condition != conditions_.end()) sum += mix(condition->second, use(phi[at]));
  }
  return sum;
}

Hash ValueNumbering::computed(Instruction instruction) {
  const Op op = instruction.op();
  Hashes operands = operands_of(instruction, 3);
  print_.traits.push_back(mix(op, op == Op::ExtInst ? instruction[4] : 0));
  if (op == Op::FunctionCall) operands[0] = values_[index_.definition(instruction[3])[4]];
  return operation(op, std::move(operands));
}

}  // namespace kiln::layer
