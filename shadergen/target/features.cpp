#include "shadergen/target/features.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/target/usage.hpp"

namespace kiln {
namespace {

using namespace spirv;

void add_feature(std::vector<FeatureUse>& uses, FeatureUse use) {
  if (std::ranges::find(uses, use.feature, &FeatureUse::feature) == uses.end())
    uses.push_back(std::move(use));
}

void add_atomic_feature(std::vector<FeatureUse>& uses, const Index& index, Instruction atomic) {
  const AtomicAccess access(index, atomic);
  const bool in_image = access.storage == StorageClass::Image;
  const char* place = in_image ? "Image" : access.storage == StorageClass::Workgroup ? "Shared" : "Buffer";
  const Word bits = access.type[2];
  if (access.type.op() == Op::TypeInt && bits == 64) {
    add_feature(uses, {atomic, fmt::format("shader{}Int64Atomics", place), in_image ? never : std::uint8_t{2},
                       in_image ? "VK_EXT_shader_image_atomic_int64" : "VK_KHR_shader_atomic_int64"});
  } else if (access.type.op() == Op::TypeFloat) {
    const bool min_max = atomic.op() == Op::AtomicFMinEXT || atomic.op() == Op::AtomicFMaxEXT;
    const char* operation = min_max ? "MinMax" : atomic.op() == Op::AtomicFAddEXT ? "Add" : "s";
    add_feature(uses, {atomic, fmt::format("shader{}Float{}Atomic{}", place, bits, operation), never,
                       min_max || bits == 16 ? "VK_EXT_shader_atomic_float2" : "VK_EXT_shader_atomic_float"});
  }
}

bool has_extended_subgroup_type(const Index& index, Instruction operation) {
  const auto extended = [&](Id type) {
    const Instruction scalar = index.scalar_of(type);
    return (scalar.op() == Op::TypeInt && scalar[2] != 32) ||
           (scalar.op() == Op::TypeFloat && scalar[2] == 16);
  };
  return extended(operation[1]) ||
         (operation.op() == Op::GroupNonUniformAllEqual && extended(index.type_of(operation[4])));
}

void add_mode_feature(std::vector<FeatureUse>& uses, Instruction mode) {
  switch (mode.as<ExecutionMode>(2)) {
    case ExecutionMode::LocalSizeId:
      return add_feature(uses, {mode, "maintenance4", 3, "VK_KHR_maintenance4"});
    case ExecutionMode::DenormPreserve:
    case ExecutionMode::DenormFlushToZero:
    case ExecutionMode::SignedZeroInfNanPreserve:
    case ExecutionMode::RoundingModeRTE:
    case ExecutionMode::RoundingModeRTZ:
      return add_feature(
          uses, {mode, fmt::format("shader{}Float{}", name_of(OperandKind::ExecutionMode, mode[2]), mode[3]),
                 2, "VK_KHR_shader_float_controls"});
    default:
      return;
  }
}

bool writes_descriptor(const Index& index, Instruction instruction) {
  const OpInfo* info = find_op(instruction.op());
  if (info == nullptr) return false;
  if (info->op == Op::ImageWrite) return true;
  const bool writes = info->op == Op::Store || info->op == Op::CopyMemory ||
                      (info->op_class == OpClass::Atomic && info->op != Op::AtomicLoad);
  if (!writes) return false;
  const StorageClass storage = index.storage_of(instruction[info->first_operand()]);
  return storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
         storage == StorageClass::Image;
}

void add_store_feature(std::vector<FeatureUse>& uses, const Index& index, const EntryPoint& entry) {
  if (entry.model > ExecutionModel::Fragment) return;
  const char* feature =
      entry.model == ExecutionModel::Fragment ? "fragmentStoresAndAtomics" : "vertexPipelineStoresAndAtomics";
  for (const Function* function : index.call_tree(entry.function)) {
    for (const Instruction instruction : function->code) {
      if (writes_descriptor(index, instruction)) return add_feature(uses, {instruction, feature});
    }
  }
}

}  // namespace

std::vector<FeatureUse> find_feature_uses(const Index& index) {
  const Module& module = index.module();
  std::vector<FeatureUse> uses;
  for (const Instruction entry : module[Section::entry_points])
    add_store_feature(uses, index, EntryPoint(entry));
  for (const Instruction mode : module[Section::execution_modes]) add_mode_feature(uses, mode);
  for (const Instruction global : module[Section::globals]) {
    if (global.op() == Op::Variable && global.as<StorageClass>(3) == StorageClass::Workgroup &&
        global[4] != 0) {
      add_feature(uses, {global, "shaderZeroInitializeWorkgroupMemory", 3,
                         "VK_KHR_zero_initialize_workgroup_memory"});
    }
  }
  for (const Instruction instruction : module[Section::functions]) {
    const OpInfo* info = find_op(instruction.op());
    if (info == nullptr) continue;
    if (info->op_class == OpClass::Atomic) add_atomic_feature(uses, index, instruction);
    if (info->op_class == OpClass::NonUniform && has_extended_subgroup_type(index, instruction)) {
      add_feature(uses,
                  {instruction, "shaderSubgroupExtendedTypes", 2, "VK_KHR_shader_subgroup_extended_types"});
    }
  }
  return uses;
}

}  // namespace kiln
