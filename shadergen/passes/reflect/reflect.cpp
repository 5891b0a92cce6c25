// Chooses the entry point, and describes what belongs to it rather than to its variables.
#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/passes/reflect/resources.hpp"
#include "shadergen/passes/reflect/slots.hpp"
#include "shadergen/spirv/stages.hpp"
#include "shadergen/target/requirements.hpp"

namespace kiln {
namespace reflection {
namespace {

using spirv::Decoration;
using spirv::EntryPoint;
using spirv::Id;
using spirv::Index;
using spirv::Instruction;
using spirv::Op;
using spirv::Section;
using spirv::StorageClass;

Result<EntryPoint> choose_entry_point(const spirv::Module& module, const ReflectOptions& options) {
  std::string present;
  for (const Instruction instruction : module[Section::entry_points]) {
    const EntryPoint entry(instruction);
    const std::optional<Stage> stage = spirv::stage_of_model(entry.model);
    if (!stage) continue;
    const bool name_matches = options.entry_point.empty() || options.entry_point == entry.name;
    if (name_matches && options.stage.value_or(*stage) == *stage) return entry;
    present += fmt::format("{}'{}' ({})", present.empty() ? "" : ", ", entry.name, to_string(*stage));
  }
  if (present.empty())
    return fail(codes::entry_point_unknown, "the module has no entry point for a Vulkan stage");
  std::string wanted =
      options.stage ? fmt::format("{} entry point", to_string(*options.stage)) : "entry point";
  if (!options.entry_point.empty()) wanted += fmt::format(" '{}'", options.entry_point);
  return fail(codes::entry_point_unknown, fmt::format("the module has no {}; it has {}", wanted, present));
}

/// Marks each id that the function refers to.
void mark_references(const Index& index, const spirv::Function& function, std::vector<bool>& referenced) {
  const auto mark = [&](Id id) {
    if (id < referenced.size()) referenced[id] = true;
  };
  for (const Instruction instruction : function.code) {
    // Any word of an unknown instruction could be an id.
    if (!index.for_each_id(instruction, [&](std::uint32_t at) { mark(instruction[at]); })) {
      std::ranges::for_each(instruction.words(1), mark);
    }
  }
}

/// The entry point's inputs and outputs, and every resource but those that only other entry points use.
std::vector<Variable> visible_variables(const Index& index, const EntryPoint& entry) {
  const spirv::Module& module = index.module();
  std::vector<bool> ours(module.bound);
  for (const spirv::Function* function : index.call_tree(entry.function))
    mark_references(index, *function, ours);
  std::vector<bool> anyones(module.bound);
  const spirv::Code& entry_points = module[Section::entry_points];
  if (entry_points.at(0).size() != entry_points.size()) {
    for (const spirv::Function& function : index.functions()) mark_references(index, function, anyones);
  }

  std::vector<Variable> variables;
  for (const Instruction global : module[Section::globals]) {
    if (!is_variable(global.op())) continue;
    const Variable variable{.id = global[2], .storage = global.as<StorageClass>(3), .used = ours[global[2]]};
    bool visible = false;
    switch (variable.storage) {
      case StorageClass::Input:
      case StorageClass::Output:
        visible = std::ranges::find(entry.interface, variable.id) != entry.interface.end();
        break;
      case StorageClass::UniformConstant:
      case StorageClass::Uniform:
      case StorageClass::StorageBuffer:
      case StorageClass::PushConstant:
        visible = variable.used || !anyones[variable.id];
        break;
      default:
        break;
    }
    if (visible) variables.push_back(variable);
  }
  return variables;
}

/// An operand that is a constant's id is shown as its value.
std::string spell_mode(const Constants& constants, Instruction mode) {
  std::string text = spirv::name_of(spirv::OperandKind::ExecutionMode, mode[2]);
  for (const spirv::Word operand : mode.words(3)) {
    const std::optional<ScalarConstant> value =
        mode.op() == Op::ExecutionModeId ? constants.scalar(operand) : ScalarConstant{operand};
    text += value ? fmt::format(" {}", value->bits) : fmt::format(" %{}", operand);
  }
  return text;
}

Result<std::array<std::uint32_t, 3>> workgroup_size(const Index& index, const Constants& constants,
                                                    Id function) {
  std::array<std::optional<ScalarConstant>, 3> axes;
  for (const Instruction mode : index.module()[Section::execution_modes]) {
    const auto kind = mode.as<spirv::ExecutionMode>(2);
    for (spirv::Word axis = 0; axis < axes.size() && mode[1] == function; ++axis) {
      if (kind == spirv::ExecutionMode::LocalSize) axes[axis] = ScalarConstant{mode[3 + axis]};
      if (kind == spirv::ExecutionMode::LocalSizeId) axes[axis] = constants.scalar(mode[3 + axis]);
      // The driver sizes the workgroups of a dispatch over a tile.
      if (kind == spirv::ExecutionMode::TileShadingRateQCOM) axes[axis] = ScalarConstant{1};
    }
  }
  // A WorkgroupSize constant overrides either mode.
  for (const Instruction global : index.module()[Section::globals]) {
    const Id id = spirv::result_of(global);
    if (global.op() == Op::Variable) continue;
    if (index.decoration_value(id, Decoration::BuiltIn) != spirv::word(spirv::BuiltIn::WorkgroupSize))
      continue;
    for (spirv::Word axis = 0; axis < axes.size(); ++axis) axes[axis] = constants.component(id, axis);
  }
  std::array<std::uint32_t, 3> size{};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    size[axis] = static_cast<std::uint32_t>(axes[axis].value_or(ScalarConstant{}).bits);
    if (size[axis] == 0) {
      return fail(codes::workgroup_size, fmt::format("the workgroup's size in {} is {}", "xyz"[axis],
                                                     axes[axis] ? "0" : "undefined"));
    }
  }
  return size;
}

std::vector<SpecConstant> spec_constants(const Index& index) {
  std::vector<SpecConstant> constants;
  for (const Instruction global : index.module()[Section::globals]) {
    const Op op = global.op();
    if (op != Op::SpecConstant && op != Op::SpecConstantTrue && op != Op::SpecConstantFalse) continue;
    if (const std::optional<spirv::Word> id = index.decoration_value(global[2], Decoration::SpecId)) {
      constants.push_back({.id = *id,
                           .name = std::string(index.name(global[2])),
                           .type = numeric_type(index, global[1]),
                           .default_bits = Constants::literal(index, global).bits});
    }
  }
  // glslang declares a workgroup size's constant twice, and the user may name a third.
  std::ranges::stable_sort(constants, {},
                           [](const SpecConstant& c) { return std::pair(c.id, c.name.empty()); });
  constants.erase(std::ranges::unique(constants, {}, &SpecConstant::id).begin(), constants.end());
  return constants;
}

void sort_interface(std::vector<InterfaceVariable>& variables) {
  std::ranges::stable_sort(variables, {}, [](const InterfaceVariable& variable) {
    return std::tuple(!variable.location, variable.location.value_or(0), variable.component);
  });
}

/// SPIRV-Cross keeps these in enumerations, which cannot hold a word with its top bit set.
Result<void> check_enumerators(const spirv::Module& module) {
  for (const Instruction global : module[Section::globals]) {
    spirv::Word enumerators = 0;
    if (global.op() == Op::TypeImage) enumerators = global[3] | global[8] | global[9];
    if (global.op() == Op::TypePointer) enumerators = global[2];
    if (global.op() == Op::Variable) enumerators = global[3];
    if (enumerators >> 31 != 0)
      return fail(codes::spirv_operands,
                  "a type or a variable has a dimension, format or storage class that cannot exist");
  }
  return {};
}

/// No validator sees specialized values, and a driver given a negative length crashes.
Result<void> check_array_lengths(const Index& index, const Constants& constants) {
  constexpr std::int64_t longest = 1 << 28;
  for (const Instruction type : index.module()[Section::globals]) {
    if (type.op() != Op::TypeArray || index.definition(type[3]).op() == Op::Constant) continue;
    const std::optional<ScalarConstant> length = constants.scalar(type[3]);
    if (!length || (length->as_signed() >= 1 && length->as_signed() <= longest)) continue;
    return fail(codes::bad_specialization, "with these constants, " + index.describe(type[3]) +
                                               " gives an array " + std::to_string(length->as_signed()) +
                                               " elements");
  }
  return {};
}

Result<Reflection> reflect_module(const spirv::Module& module, const ReflectOptions& options) {
  KILN_TRY(const EntryPoint entry, choose_entry_point(module, options));
  KILN_CHECK(check_enumerators(module));
  const Index index(module);
  const Constants constants(index, options.specialization);
  Reflection reflection{.entry_point = std::string(entry.name),
                        .stage = *spirv::stage_of_model(entry.model),
                        .spirv = module.version,
                        .spec_constants = spec_constants(index)};

  for (const Instruction mode : module[Section::execution_modes]) {
    if (mode[1] == entry.function) reflection.execution_modes.push_back(spell_mode(constants, mode));
  }
  if (reflection.stage == Stage::compute || reflection.stage == Stage::task ||
      reflection.stage == Stage::mesh) {
    KILN_TRY(reflection.workgroup_size, workgroup_size(index, constants, entry.function));
  }

  KILN_TRY(ReflectableModule declarations,
           extract_declarations(index, constants, visible_variables(index, entry)));
  reflection.warnings = std::move(declarations.warnings);
  KILN_CHECK(describe_resources(index, std::move(declarations), reflection));
  if (!options.specialization.empty()) {
    KILN_CHECK(check_array_lengths(index, constants));
  }
  sort_interface(reflection.inputs);
  sort_interface(reflection.outputs);

  Requirements requirements = requirements_of(index, options.target);
  reflection.required_features = std::move(requirements.features);
  reflection.required_extensions = std::move(requirements.extensions);
  return reflection;
}

}  // namespace

Result<Reflection> reflect_with_aliases(std::span<const std::uint32_t> words, const ReflectOptions& options) {
  return spirv::parse(words).and_then(
      [&](const spirv::Module& module) { return reflect_module(module, options); });
}

}  // namespace reflection

Result<Reflection> reflect(std::span<const std::uint32_t> words, const ReflectOptions& options) {
  Result<Reflection> found = reflection::reflect_with_aliases(words, options);
  if (found) reflection::merge_aliases(found->bindings, found->warnings);
  return found;
}

}  // namespace kiln
