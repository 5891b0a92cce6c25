#include "shadergen/target/features.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/target/narrow_storage.hpp"
#include "shadergen/target/stage_stores.hpp"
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

void add_subgroup_features(std::vector<FeatureUse>& uses, const Index& index, Instruction operation) {
  const Op op = operation.op();
  if (has_extended_subgroup_type(index, operation))
    add_feature(uses, {operation, "shaderSubgroupExtendedTypes", 2, "VK_KHR_shader_subgroup_extended_types"});
  if ((op == Op::GroupNonUniformBroadcast || op == Op::GroupNonUniformQuadBroadcast) &&
      !is_constant(index.definition(operation[5]).op()))
    add_feature(uses, {operation, "subgroupBroadcastDynamicId", 2});
  if (op == Op::GroupNonUniformRotateKHR && operation[6] != 0)
    add_feature(uses, {operation, "shaderSubgroupRotateClustered", 4, "VK_KHR_shader_subgroup_rotate"});
}

/// Fast math that must keep zeros' signs, infinities or NaNs needs a device that can.
void add_fast_math_feature(std::vector<FeatureUse>& uses, Instruction user, Instruction scalar, Word mode) {
  constexpr Word lax =
      word(FPFastMathMode::NSZ) | word(FPFastMathMode::NotInf) | word(FPFastMathMode::NotNaN);
  if (scalar.op() != Op::TypeFloat || (mode & lax) == lax || (mode & word(FPFastMathMode::Fast)) != 0) return;
  add_feature(uses, {user, fmt::format("shaderSignedZeroInfNanPreserveFloat{}", scalar[2]), 2,
                     "VK_KHR_shader_float_controls"});
}

void add_mode_feature(std::vector<FeatureUse>& uses, const Index& index, Instruction mode) {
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
    case ExecutionMode::FPFastMathDefault:
      return add_fast_math_feature(uses, mode, index.definition(mode[3]),
                                   word(index.constant_value(mode[4]).value_or(0)));
    case ExecutionMode::SubgroupUniformControlFlowKHR:
      return add_feature(uses, {mode, "shaderSubgroupUniformControlFlow", never,
                                "VK_KHR_shader_subgroup_uniform_control_flow"});
    case ExecutionMode::MaximallyReconvergesKHR:
      return add_feature(uses,
                         {mode, "shaderMaximalReconvergence", never, "VK_KHR_shader_maximal_reconvergence"});
    case ExecutionMode::EarlyAndLateFragmentTestsAMD:
    case ExecutionMode::StencilRefUnchangedFrontAMD:
    case ExecutionMode::StencilRefGreaterFrontAMD:
    case ExecutionMode::StencilRefLessFrontAMD:
    case ExecutionMode::StencilRefUnchangedBackAMD:
    case ExecutionMode::StencilRefGreaterBackAMD:
    case ExecutionMode::StencilRefLessBackAMD:
      return add_feature(uses, {mode, "shaderEarlyAndLateFragmentTests", never,
                                "VK_AMD_shader_early_and_late_fragment_tests"});
    default:
      return;
  }
}

void add_stage_feature(std::vector<FeatureUse>& uses, Instruction entry) {
  const auto model = entry.as<ExecutionModel>(1);
  const bool is_task = model == ExecutionModel::TaskEXT || model == ExecutionModel::TaskNV;
  const bool is_nv = model == ExecutionModel::TaskNV || model == ExecutionModel::MeshNV;
  if (!is_task && !is_nv && model != ExecutionModel::MeshEXT) return;
  add_feature(uses, {entry, is_task ? "taskShader" : "meshShader", never,
                     is_nv ? "VK_NV_mesh_shader" : "VK_EXT_mesh_shader"});
}

void add_decoration_feature(std::vector<FeatureUse>& uses, const Index& index, Instruction annotation) {
  if (applies(annotation, Decoration::FPFastMathMode)) {
    const Instruction operation = index.definition(annotation[1]);
    for (const Id type : {operation[1], index.type_of(operation[3])})
      add_fast_math_feature(uses, operation, index.scalar_of(type), annotation[3]);
  }
  const std::uint32_t at = annotation.op() == Op::MemberDecorate ? 3 : 2;
  // Every mesh shader's gl_MeshPerPrimitiveEXT has this member, but declares the capability only to use it.
  if (annotation.as<Decoration>(at) == Decoration::BuiltIn &&
      annotation.as<BuiltIn>(at + 1) == BuiltIn::PrimitiveShadingRateKHR &&
      declares(index.module(), Capability::FragmentShadingRateKHR))
    add_feature(uses, {annotation, "primitiveFragmentShadingRate", never, "VK_KHR_fragment_shading_rate"});
}

void add_global_feature(std::vector<FeatureUse>& uses, const Index& index, Instruction global) {
  if (global.op() == Op::TypeCooperativeMatrixKHR &&
      index.constant_value(global[3]) == word(Scope::Workgroup))
    add_feature(uses, {global, "cooperativeMatrixWorkgroupScope", never, "VK_NV_cooperative_matrix2"});
  if (global.op() != Op::Variable) return;
  if (global.as<StorageClass>(3) == StorageClass::Workgroup && global[4] != 0) {
    add_feature(
        uses, {global, "shaderZeroInitializeWorkgroupMemory", 3, "VK_KHR_zero_initialize_workgroup_memory"});
  }
  const Instruction type = index.definition(index.without_arrays(index.pointee_of(global[2])));
  if (type.op() == Op::TypeImage && type.as<Dim>(3) == Dim::SubpassData &&
      !index.has_decoration(global[2], Decoration::InputAttachmentIndex))
    add_feature(uses, {global, "dynamicRenderingLocalRead", 4, "VK_KHR_dynamic_rendering_local_read"});
}

void add_operation_feature(std::vector<FeatureUse>& uses, const Index& index, Instruction instruction) {
  const OpInfo* info = find_op(instruction.op());
  if (info == nullptr) return;
  if (info->op_class == OpClass::Atomic) {
    add_atomic_feature(uses, index, instruction);
  } else if (info->op_class == OpClass::NonUniform || info->op == Op::GroupNonUniformRotateKHR) {
    add_subgroup_features(uses, index, instruction);
  } else if (info->op == Op::ReadClockKHR) {
    const bool of_device = index.constant_value(instruction[3]) == word(Scope::Device);
    add_feature(uses, {instruction, of_device ? "shaderDeviceClock" : "shaderSubgroupClock", never,
                       "VK_KHR_shader_clock"});
  } else if (info->op == Op::FmaKHR) {
    add_feature(uses, {instruction, fmt::format("shaderFmaFloat{}", index.scalar_of(instruction[1])[2]),
                       never, "VK_KHR_shader_fma"});
  } else if (info->op == Op::ExtInstWithForwardRefsKHR) {
    add_feature(uses, {instruction, "shaderRelaxedExtendedInstruction", never,
                       "VK_KHR_shader_relaxed_extended_instruction"});
  }
}

}  // namespace

std::vector<FeatureUse> find_feature_uses(const Index& index) {
  const Module& module = index.module();
  std::vector<FeatureUse> uses;
  for (const auto& [feature, user] : find_stage_stores(index))
    add_feature(uses, {user, std::string(feature)});
  for (FeatureUse& use : find_narrow_storage(index)) add_feature(uses, std::move(use));
  for (const Instruction entry : module[Section::entry_points]) add_stage_feature(uses, entry);
  for (const Instruction mode : module[Section::execution_modes]) add_mode_feature(uses, index, mode);
  for (const Instruction annotation : module[Section::annotations])
    add_decoration_feature(uses, index, annotation);
  for (const Instruction global : module[Section::globals]) {
    add_global_feature(uses, index, global);
    if (global.op() == Op::ExtInstWithForwardRefsKHR) add_operation_feature(uses, index, global);
  }
  for (const Instruction instruction : module[Section::functions])
    add_operation_feature(uses, index, instruction);
  return uses;
}

}  // namespace kiln
