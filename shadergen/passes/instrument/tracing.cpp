#include "shadergen/passes/instrument/tracing.hpp"

#include <algorithm>

namespace kiln::instrument {

using namespace spirv;

std::optional<EntryPoint> EntryPass::entry_point() const {
  const ExecutionModel model = is_fragment()                   ? ExecutionModel::Fragment
                               : entry_.stage == Stage::vertex ? ExecutionModel::Vertex
                                                               : ExecutionModel::GLCompute;
  for (const Instruction declaration : index.module()[Section::entry_points]) {
    const EntryPoint entry(declaration);
    if (entry.model == model && entry.name == entry_.entry_point) return entry;
  }
  return std::nullopt;
}

const Function* EntryPass::entry_function() const {
  const std::optional<EntryPoint> entry = entry_point();
  return entry ? index.function(entry->function) : nullptr;
}

Words EntryPass::entry_interface() const {
  const std::optional<EntryPoint> entry = entry_point();
  return entry ? entry->interface : Words();
}

Site EntryPass::site_here() const { return {std::string(lines.file()), lines.line()}; }

std::vector<Id> EntryPass::interface_variables(StorageClass storage) const {
  std::vector<Id> variables;
  for (const Id variable : entry_interface()) {
    if (index.storage_of(variable) == storage) variables.push_back(variable);
  }
  return variables;
}

Id EntryPass::built_in_output(BuiltIn built_in) const {
  for (const Id output : interface_variables(StorageClass::Output)) {
    if (index.decoration_value(output, Decoration::BuiltIn) == word(built_in)) return output;
  }
  return 0;
}

std::vector<Id> EntryPass::readable_inputs() const {
  std::vector<Id> inputs = interface_variables(StorageClass::Input);
  std::erase_if(inputs, [&](Id input) {
    // A device may pass narrow numbers between stages and yet have no arithmetic for them.
    const Instruction scalar = index.scalar_of(index.without_arrays(index.pointee_of(input)));
    const bool is_narrow = (scalar.op() == Op::TypeInt || scalar.op() == Op::TypeFloat) && scalar[2] < 32;
    return is_narrow || index.decoration_value(input, Decoration::BuiltIn) == word(BuiltIn::HelperInvocation);
  });
  return inputs;
}

EntryPass::Variable EntryPass::built_in_input(BuiltIn built_in, std::string_view name, Id scalar,
                                              Word components) {
  Id found = 0;
  for (const Instruction global : index.module()[Section::globals]) {
    const bool matches = global.op() == Op::Variable &&
                         index.decoration_value(global[2], Decoration::BuiltIn) == word(built_in);
    // Another entry point may have a variable of its own for it.
    if (matches && (found == 0 || std::ranges::count(entry_interface(), global[2]) != 0)) found = global[2];
  }
  if (found != 0) return {found, index.scalar_of(index.pointee_of(found))[1], index.pointee_of(found)};

  const Id type = components == 1 ? scalar : rewriter.type(Op::TypeVector, {scalar, components});
  const Id pointer = rewriter.pointer_type(StorageClass::Input, type);
  const Id variable = rewriter.new_id();
  rewriter.append(Section::globals).emit(Op::Variable, pointer, variable, StorageClass::Input);
  rewriter.append(Section::annotations).emit(Op::Decorate, variable, Decoration::BuiltIn, built_in);
  rewriter.append(Section::names).emit(Op::Name, variable, name);
  return {variable, scalar, type};
}

const std::vector<EntryPass::Variable>& EntryPass::place_inputs() {
  if (!place_inputs_.empty()) return place_inputs_;
  if (is_fragment()) {
    place_inputs_ = {built_in_input(BuiltIn::FragCoord, "gl_FragCoord", float_type, 4)};
  } else if (is_vertex()) {
    place_inputs_ = {built_in_input(BuiltIn::VertexIndex, "gl_VertexIndex", word_type, 1),
                     built_in_input(BuiltIn::InstanceIndex, "gl_InstanceIndex", word_type, 1)};
  } else {
    place_inputs_ = {built_in_input(BuiltIn::GlobalInvocationId, "gl_GlobalInvocationID", word_type, 3)};
  }
  return place_inputs_;
}

Id EntryPass::mix_into_tag(FunctionWriter& f, Id tag, Id value, Id type) {
  const Instruction definition = index.definition(type);
  const Op op = definition.op();
  if (op == Op::TypeBool || ((op == Op::TypeInt || op == Op::TypeFloat) && definition[2] == 32)) {
    if (op == Op::TypeBool) value = f.value(Op::Select, word_type, value, f.constant(1), f.constant(0));
    if (op != Op::TypeBool && type != word_type) value = f.value(Op::Bitcast, word_type, value);
    const Id product =
        f.value(Op::IMul, word_type, f.value(Op::BitwiseXor, word_type, tag, value), f.constant(0x9E3779B1));
    return f.value(Op::BitwiseXor, word_type, product,
                   f.value(Op::ShiftRightLogical, word_type, product, f.constant(15)));
  }
  Word parts = 0;
  if (op == Op::TypeStruct) parts = definition.size() - 2;
  if (op == Op::TypeArray) parts = word(index.constant_value(definition[3]).value_or(0));
  if (op == Op::TypeVector || op == Op::TypeMatrix) parts = definition[3];
  for (Word part = 0; part < parts; ++part) {
    const Id part_type = index.part_type(type, part);
    tag = mix_into_tag(f, tag, f.value(Op::CompositeExtract, part_type, value, part), part_type);
  }
  return tag;
}

Id EntryPass::load_tag(FunctionWriter& f) {
  Id tag = f.value(Op::IMul, word_type, load_place(f)[2], f.constant(0x85EBCA6B));
  for (const Id input : readable_inputs())
    tag = mix_into_tag(f, tag, f.value(Op::Load, index.pointee_of(input), input), index.pointee_of(input));
  return f.value(Op::BitwiseOr, word_type, tag, f.constant(tag_bit | 1));
}

void EntryPass::store_fragment_id(const Rewriter::Place& place, std::uint32_t location, Id id,
                                  Id depth_bits) {
  const Id type = rewriter.type(Op::TypeVector, {float_type, 4});
  if (id_output_ == 0) {
    const Id pointer = rewriter.pointer_type(StorageClass::Output, type);
    id_output_ = rewriter.new_id();
    rewriter.append(Section::globals).emit(Op::Variable, pointer, id_output_, StorageClass::Output);
    rewriter.append(Section::annotations).emit(Op::Decorate, id_output_, Decoration::Location, location);
  }
  const Id number = place.value(Op::ConvertUToF, float_type, id);
  const Id from_end = place.value(Op::ISub, word_type, rewriter.uint_constant(max_fragment_id), id);
  const std::array channels{number, place.value(Op::Bitcast, float_type, depth_bits),
                            place.value(Op::ConvertUToF, float_type, from_end), number};
  place.emit(Op::Store, id_output_, place.value(Op::CompositeConstruct, type, Words(channels)));
}

Scope EntryPass::atomic_scope() const {
  const bool is_vulkan_model =
      index.module()[Section::memory_model].at(0).as<MemoryModel>(2) == MemoryModel::Vulkan;
  return is_vulkan_model ? Scope::QueueFamily : Scope::Device;
}

std::uint32_t EntryPass::components_of(Id type) const {
  const Instruction definition = index.definition(type);
  return definition.op() == Op::TypeVector ? definition[3] : 1;
}

}  // namespace kiln::instrument
