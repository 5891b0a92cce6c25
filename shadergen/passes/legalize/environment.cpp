// What kind of module this is, and what it asks of the world outside it.
#include <algorithm>
#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::passes {
namespace {

constexpr const char* vulkan_environment = "Vulkan: Validation Rules Within a Module";
constexpr const char* vulkan_versions = "Vulkan: Versions and Formats";
constexpr Rule environment_kernel{codes::environment_kernel, vulkan_environment};
constexpr Rule environment_unknown{codes::environment_unknown, vulkan_environment};
constexpr Rule entry_point_missing{codes::entry_point_missing, vulkan_environment};
constexpr Rule addressing_model{codes::addressing_model, "VUID-StandaloneSpirv-None-04635"};
constexpr Rule version_changed{codes::version_mismatch, vulkan_versions, "retarget the module"};
constexpr Rule version_unreachable{codes::version_unreachable, vulkan_versions};
constexpr Rule linkage_unused{codes::linkage_unused, vulkan_environment, "drop the linkage"};
constexpr Rule linkage_import{codes::linkage_import, vulkan_environment};
constexpr Rule opencl_called{codes::instruction_set_opencl, vulkan_environment};
constexpr Rule instruction_set_unneeded{codes::instruction_set_unneeded, vulkan_environment,
                                        "drop the instruction set"};

enum class ModuleKind : std::uint8_t { shader, kernel, unknown };

bool has_physical_addressing(Instruction memory_model) {
  const auto addressing = memory_model.as<AddressingModel>(1);
  return addressing == AddressingModel::Physical32 || addressing == AddressingModel::Physical64;
}

ModuleKind infer_kind(const Module& module) {
  bool kernels = false;
  bool shaders = false;
  for (const Instruction entry : module[Section::entry_points]) {
    (entry.as<ExecutionModel>(1) == ExecutionModel::Kernel ? kernels : shaders) = true;
  }
  if (!kernels && !shaders) {
    for (const Instruction model : module[Section::memory_model]) {
      if (has_physical_addressing(model) || model.as<MemoryModel>(2) == MemoryModel::OpenCL)
        return ModuleKind::kernel;
    }
    kernels = declares(module, Capability::Kernel);
    shaders = declares(module, Capability::Shader);
  }
  if (kernels == shaders) return ModuleKind::unknown;
  return kernels ? ModuleKind::kernel : ModuleKind::shader;
}

/// Adds every id that a function mentions.
void collect_mentions(const Index& index, const Function& function, std::unordered_set<Id>& ids) {
  for (const Instruction instruction : function.code) {
    index.for_each_id(instruction, [&](std::uint32_t at) { ids.insert(instruction[at]); });
  }
}

/// Dead functions may call the imports, so they go with them.
void remove_unused_imports(Legalizer& legalizer, const std::vector<Id>& imports) {
  const Index& index = legalizer.index();
  std::unordered_set<Id> live;
  for (const Instruction entry : legalizer.module[Section::entry_points]) {
    for (const Function* function : index.call_tree(entry[2])) collect_mentions(index, *function, live);
  }
  for (const Instruction global : legalizer.module[Section::globals]) {
    if (global.op() == Op::Variable) live.insert(global[4]);
  }
  for (const Id import : imports) {
    if (live.contains(import)) {
      legalizer.report(linkage_import, import, "{0} is imported and used, and Vulkan does not link modules");
    } else {
      legalizer.report(linkage_unused, import, "{0} is imported but never used");
      if (index.definition(import).op() == Op::Variable) legalizer.edit().remove(index.definition(import));
    }
  }
  for (const Function& function : index.functions()) {
    if (live.contains(function.id)) continue;
    for (const Instruction instruction : function.code) legalizer.edit().remove(instruction);
  }
}

std::vector<Instruction> calls_into(const Module& module, Id set) {
  std::vector<Instruction> calls;
  for (const Section section : {Section::globals, Section::functions}) {
    for (const Instruction instruction : module[section]) {
      if (calls_instruction_set(instruction.op()) && instruction[3] == set) calls.push_back(instruction);
    }
  }
  return calls;
}

}  // namespace

void check_environment(Legalizer& legalizer) {
  const bool has_entry_points = !legalizer.module[Section::entry_points].empty();
  const ModuleKind kind = infer_kind(legalizer.module);
  if (kind == ModuleKind::kernel) {
    return legalizer.report(environment_kernel, {}, "this is an OpenCL kernel, not a Vulkan shader");
  }
  if (kind == ModuleKind::unknown) {
    return legalizer.report(
        environment_unknown, {}, "the environment is unknown: {1}",
        has_entry_points
            ? "the module has both kernel and shader entry points"
            : "the module has no entry point, and its capabilities do not decide between Shader and Kernel");
  }
  if (!has_entry_points) return legalizer.report(entry_point_missing, {}, "the module has no entry point");
  for (const Instruction model : legalizer.module[Section::memory_model]) {
    if (has_physical_addressing(model)) {
      legalizer.report(addressing_model, {},
                       "the addressing model is {1}; Vulkan takes Logical or PhysicalStorageBuffer64",
                       name_of(OperandKind::AddressingModel, model[1]));
    }
  }
}

void choose_version(Legalizer& legalizer) {
  const Version highest = legalizer.target.highest_spirv();
  const Version own = legalizer.module.version;
  const Version chosen = legalizer.provenance == Provenance::foreign
                             ? legalizer.target.spirv.value_or(std::min(own, highest))
                             : generated_version(legalizer.target);
  if (chosen > highest || chosen.major != 1) {
    return legalizer.report(version_unreachable, {},
                            "SPIR-V {1} is asked for, but the target takes 1.0 to {2}", to_string(chosen),
                            to_string(highest));
  }
  legalizer.module.version = chosen;
  if (chosen == own || legalizer.provenance == Provenance::built) return;

  if (own > Version{1, 6}) {
    return legalizer.report(version_unreachable, {},
                            "the module is SPIR-V {1}, which is newer than Kiln knows", to_string(own));
  }
  for (const RestrictedUse& use : legalizer.usage().uses) {
    if (use.availability == nullptr && use.is_opcode()) {
      return legalizer.report(version_unreachable, use.user,
                              "{0} is newer than Kiln knows, so the module cannot be moved to SPIR-V {1}",
                              to_string(chosen));
    }
  }
  legalizer.report(version_changed, {}, "the module is SPIR-V {1}, but {3} {2}", to_string(own),
                   to_string(chosen),
                   legalizer.target.spirv ? "the version asked for is" : "the target takes at most");
}

void derive_memory_model(Legalizer& legalizer) {
  if (!legalizer.module[Section::memory_model].empty()) return;
  AddressingModel addressing = AddressingModel::Logical;
  for (const Instruction global : legalizer.module[Section::globals]) {
    if (global.op() == Op::TypePointer && global.as<StorageClass>(2) == StorageClass::PhysicalStorageBuffer) {
      addressing = AddressingModel::PhysicalStorageBuffer64;
    }
  }
  legalizer.overwrite(Section::memory_model).emit(Op::MemoryModel, addressing, MemoryModel::GLSL450);
}

void resolve_linkage(Legalizer& legalizer) {
  std::vector<Id> imports;
  for (const Instruction annotation : legalizer.module[Section::annotations]) {
    if (!applies(annotation, Decoration::LinkageAttributes)) continue;
    legalizer.edit().remove(annotation);
    // LLVM declares built-in variables as imports, but the device supplies those.
    if (annotation.as<LinkageType>(annotation.size() - 1) == LinkageType::Import &&
        !legalizer.index().has_decoration(annotation[1], Decoration::BuiltIn)) {
      imports.push_back(annotation[1]);
    } else {
      legalizer.report(linkage_unused, annotation[1],
                       "{0} has linkage attributes, which mean nothing to Vulkan");
    }
  }
  if (!imports.empty()) remove_unused_imports(legalizer, imports);
}

void settle_instruction_sets(Legalizer& legalizer) {
  for (const Instruction set : legalizer.module[Section::imports]) {
    const std::string_view name = set.string(2);
    const bool is_opencl = name == "OpenCL.std";
    if (!is_opencl && (!name.starts_with("NonSemantic.") || !legalizer.below(6) ||
                       allows(legalizer.target, Extension::KHR_non_semantic_info))) {
      continue;
    }
    const std::vector<Instruction> calls = calls_into(legalizer.module, set[1]);
    if (is_opencl && !calls.empty()) {
      legalizer.report(opencl_called, calls.front(), "{0} calls OpenCL.std, which Vulkan does not have");
      continue;
    }
    legalizer.report(instruction_set_unneeded, name,
                     "the target cannot take {0}, and no result depends on it");
    legalizer.edit().remove(set);
    for (const Instruction call : calls) legalizer.edit().remove(call);
  }
}

}  // namespace kiln::passes
