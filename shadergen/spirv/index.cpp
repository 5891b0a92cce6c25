#include "shadergen/spirv/index.hpp"

#include <fmt/core.h>

namespace kiln::spirv {

bool has_literal_arguments(std::string_view instruction_set) {
  return instruction_set != "GLSL.std.450" && !instruction_set.starts_with("NonSemantic.") &&
         !instruction_set.starts_with("SPV_AMD_");
}

Index::Index(const Module& module) : module_(&module), entries_(module.bound) {
  for (const Section section : {Section::imports, Section::sources, Section::globals}) {
    for (const Instruction instruction : module[section]) define(instruction);
  }
  for (const Instruction set : module[Section::imports]) {
    if (set.op() == Op::ExtInstImport) entries_[set[1]].position = word(has_literal_arguments(set.string(2)));
  }
  index_annotations();
  index_functions();
}

void Index::define(Instruction instruction) {
  if (const Id result = result_of(instruction)) entries_[result].definition = instruction;
}

void Index::annotate(Id target, const Annotation& annotation) {
  annotations_.push_back({annotation, entries_[target].annotations});
  entries_[target].annotations = word(annotations_.size());
}

void Index::apply_group(Id group, Id target, Word member) {
  // Groups cannot nest, and letting them would double the list at every level.
  if (definition(group).op() != Op::DecorationGroup || definition(target).op() == Op::DecorationGroup) return;
  for_each_annotation(group, [&](Annotation copy) {
    copy.member = member;
    if (!has_decoration(target, copy.decoration, member)) annotate(target, copy);
  });
}

void Index::index_annotations() {
  const Code& section = (*module_)[Section::annotations];
  annotations_.reserve(section.size() / 3);
  bool has_groups = false;
  for (const Instruction instruction : section) {
    switch (instruction.op()) {
      case Op::Decorate:
      case Op::DecorateId:
      case Op::DecorateString:
        annotate(instruction[1],
                 {instruction.as<Decoration>(2), no_member, instruction, instruction.words(3)});
        break;
      case Op::MemberDecorate:
      case Op::MemberDecorateString:
        annotate(instruction[1],
                 {instruction.as<Decoration>(3), instruction[2], instruction, instruction.words(4)});
        break;
      case Op::DecorationGroup:
        define(instruction);
        has_groups = true;
        break;
      default:
        break;
    }
  }
  if (!has_groups) return;
  for (const Instruction instruction : section) {
    const bool to_members = instruction.op() == Op::GroupMemberDecorate;
    if (!to_members && instruction.op() != Op::GroupDecorate) continue;
    for (std::uint32_t at = 2; at < instruction.size(); at += to_members ? 2 : 1) {
      apply_group(instruction[1], instruction[at], to_members ? instruction[at + 1] : no_member);
    }
  }
}

void Index::index_functions() {
  const auto extend = [](Instructions& code, Instruction last) {
    code.words = {code.words.data(), last.data() + last.size()};
  };
  blocks_.reserve(16);
  for (const Instruction instruction : (*module_)[Section::functions]) {
    define(instruction);
    switch (instruction.op()) {
      case Op::Function:
        entries_[instruction[2]].position = word(functions_.size());
        functions_.push_back({.id = instruction[2], .code = {instruction.words()}});
        break;
      case Op::FunctionEnd:
        extend(functions_.back().code, instruction);
        break;
      case Op::Label:
        entries_[instruction[1]].position = word(blocks_.size());
        blocks_.push_back({.label = instruction[1], .code = {instruction.words()}});
        break;
      case Op::SelectionMerge:
      case Op::LoopMerge:
        blocks_.back().merge = instruction;
        break;
      case Op::FunctionCall:
        calls_.push_back(instruction);
        break;
      default:
        if (is_terminator(instruction.op())) {
          blocks_.back().terminator = instruction;
          extend(blocks_.back().code, instruction);
        }
    }
  }

  // The lists have stopped growing, so they can be shared out.
  auto block = blocks_.cbegin();
  auto call = calls_.cbegin();
  for (Function& function : functions_) {
    const Word* end = function.code.words.data() + function.code.words.size();
    const auto first_block = block;
    const auto first_call = call;
    while (block != blocks_.cend() && block->code.words.data() < end) ++block;
    while (call != calls_.cend() && call->data() < end) ++call;
    function.blocks = {first_block, block};
    function.calls = {first_call, call};
  }
}

Id Index::pointee_of(Id pointer) const {
  const Instruction type = definition(type_of(pointer));
  return type.op() == Op::TypePointer ? type[3] : 0;
}

Id Index::without_arrays(Id type) const {
  while (is_array(definition(type).op())) type = definition(type)[2];
  return type;
}

Id Index::part_type(Id type, Word part) const {
  const Instruction composite = definition(type);
  switch (composite.op()) {
    case Op::TypeStruct:
      return composite[std::size_t{2} + part];
    case Op::TypeArray:
    case Op::TypeRuntimeArray:
    case Op::TypeMatrix:
    case Op::TypeVector:
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
    case Op::TypeCooperativeVectorNV:
      return composite[2];
    default:
      return 0;
  }
}

Instruction Index::scalar_of(Id type) const {
  Instruction found = definition(type);
  while (found.op() == Op::TypeMatrix || found.op() == Op::TypeVector) found = definition(found[2]);
  return found;
}

std::optional<std::uint64_t> Index::constant_value(Id id) const {
  const Instruction constant = definition(id);
  if (constant.op() != Op::Constant && constant.op() != Op::ConstantNull) return std::nullopt;
  return std::uint64_t{constant[4]} << 32 | constant[3];
}

const Annotation* Index::find_annotation(Id target, Decoration decoration, Word member) const {
  for (std::uint32_t link = entry(target).annotations; link != 0; link = annotations_[link - 1].next) {
    const Annotation& annotation = annotations_[link - 1].annotation;
    if (annotation.decoration == decoration && annotation.member == member) return &annotation;
  }
  return nullptr;
}

std::optional<Word> Index::decoration_value(Id target, Decoration decoration, Word member) const {
  const Annotation* annotation = find_annotation(target, decoration, member);
  if (annotation == nullptr || annotation->parameters.empty()) return std::nullopt;
  return annotation->parameters.front();
}

std::string_view Index::name(Id id) const {
  for (const Instruction instruction : (*module_)[Section::names]) {
    if (instruction.op() == Op::Name && instruction[1] == id) return instruction.string(2);
  }
  return {};
}

std::string Index::describe(Id id) const {
  const std::string_view text = name(id);
  return text.empty() ? fmt::format("%{}", id) : fmt::format("'{}' (%{})", text, id);
}

const Function* Index::function(Id id) const {
  return definition(id).op() == Op::Function ? &functions_[entry(id).position] : nullptr;
}

const Block* Index::block(Id label) const {
  return definition(label).op() == Op::Label ? &blocks_[entry(label).position] : nullptr;
}

std::vector<const Function*> Index::call_tree(Id root) const {
  std::vector<const Function*> tree;
  std::vector<bool> reached(functions_.size());
  const auto reach = [&](Id id) {
    if (function(id) == nullptr || reached[entry(id).position]) return;
    reached[entry(id).position] = true;
    tree.push_back(function(id));
  };
  reach(root);
  for (std::size_t next = 0; next != tree.size();) {
    for (const Instruction call : tree[next++]->calls) reach(call[3]);
  }
  return tree;
}

OperandContext Index::look_up_context(Instruction instruction) const {
  if (instruction.op() == Op::Switch) {
    const Instruction type = definition(type_of(instruction[1]));
    return {.wide_literals = type.op() == Op::TypeInt && type[2] > 32};
  }
  return {.opaque_arguments = entry(instruction[3]).position != 0};
}

}  // namespace kiln::spirv
