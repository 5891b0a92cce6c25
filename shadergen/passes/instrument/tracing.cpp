#include "shadergen/passes/instrument/tracing.hpp"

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

std::array<Id, 3> EntryPass::load_place(FunctionWriter& function) {
  const BuiltIn built_in = is_fragment() ? BuiltIn::FragCoord : BuiltIn::GlobalInvocationId;
  Id variable = 0;
  Id type = is_fragment() ? rewriter.type(Op::TypeVector, {float_type, 4})
                          : rewriter.type(Op::TypeVector, {word_type, 3});
  for (const Instruction global : index.module()[Section::globals]) {
    if (global.op() != Op::Variable ||
        index.decoration_value(global[2], Decoration::BuiltIn) != word(built_in))
      continue;
    variable = global[2];
    type = index.pointee_of(variable);
  }
  const Id scalar = variable != 0 ? index.part_type(type, 0) : is_fragment() ? float_type : word_type;
  if (variable == 0) {
    const Id pointer = rewriter.pointer_type(StorageClass::Input, type);
    variable = rewriter.new_id();
    rewriter.append(Section::globals).emit(Op::Variable, pointer, variable, StorageClass::Input);
    rewriter.append(Section::annotations).emit(Op::Decorate, variable, Decoration::BuiltIn, built_in);
  }

  const Id vector = function.value(Op::Load, type, variable);
  std::array<Id, 3> place{};
  for (Word axis = 0; axis < place.size(); ++axis) {
    place[axis] = function.value(Op::CompositeExtract, scalar, vector, axis);
    if (scalar != word_type)
      place[axis] =
          function.value(is_fragment() && axis < 2 ? Op::ConvertFToU : Op::Bitcast, word_type, place[axis]);
  }
  return place;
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
