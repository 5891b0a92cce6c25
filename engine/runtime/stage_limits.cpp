#include "engine/runtime/stage_limits.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include <fmt/core.h>

#include <kiln/pipeline_layout.hpp>

#include "shadergen/passes/reflect/constants.hpp"
#include "shadergen/passes/reflect/varyings.hpp"

namespace kiln::runtime {
namespace {

/// Counts stop here: past any limit, and low enough for a product of two not to overflow.
constexpr std::uint64_t countless = UINT32_MAX;

struct LocationLimits {
  std::uint32_t inputs = UINT32_MAX;
  std::uint32_t outputs = UINT32_MAX;
};

/// Vulkan's table "Shader Input and Output Locations".
LocationLimits location_limits(const gpu::Vulkan& vk, Stage stage) {
  const VkPhysicalDeviceLimits& limits = vk.properties.limits;
  switch (stage) {
    case Stage::vertex:
      return {limits.maxVertexInputAttributes, limits.maxVertexOutputComponents / 4};
    case Stage::tessellation_control:
      return {limits.maxTessellationControlPerVertexInputComponents / 4,
              limits.maxTessellationControlPerVertexOutputComponents / 4};
    case Stage::tessellation_evaluation:
      return {limits.maxTessellationEvaluationInputComponents / 4,
              limits.maxTessellationEvaluationOutputComponents / 4};
    case Stage::geometry:
      return {limits.maxGeometryInputComponents / 4, limits.maxGeometryOutputComponents / 4};
    case Stage::fragment:
      return {limits.maxFragmentInputComponents / 4, limits.maxFragmentOutputAttachments};
    case Stage::mesh:
      // VK_NV_mesh_shader has no limit of its own.
      return {.outputs = (vk.mesh.maxMeshOutputComponents != 0 ? vk.mesh.maxMeshOutputComponents
                                                               : limits.maxFragmentInputComponents) /
                         4};
    default:
      return {};
  }
}

/// The locations of the built-ins that an earlier stage hands to a fragment shader, as it does varyings.
std::uint64_t built_in_locations(const Reflection& fragment) {
  std::uint64_t distances = 0;
  std::uint64_t others = 0;
  for (const InterfaceVariable& input : fragment.inputs) {
    const std::string& name = input.built_in;
    if ((name == "ClipDistance" || name == "CullDistance") && !input.array_lengths.empty())
      distances += input.array_lengths.front();
    if (name == "PrimitiveId" || name == "Layer" || name == "ViewportIndex") ++others;
  }
  return (distances + 3) / 4 + others;
}

std::uint64_t occupied_locations(const reflection::Varyings& varyings) {
  std::set<std::uint64_t> locations;
  for (const reflection::VaryingPart& part : varyings.parts) {
    locations.insert(part.location);
    if (part.type.bits == 64 && part.type.rows > 2) locations.insert(part.location + 1);
  }
  return locations.size();
}

Result<void> check_locations(const gpu::Vulkan& vk, const spirv::Index& index, const Reflection& stage,
                             std::span<const SpecValue> values) {
  const auto inputs = reflection::find_varyings(index, stage, spirv::StorageClass::Input, values);
  const auto outputs = reflection::find_varyings(index, stage, spirv::StorageClass::Output, values);
  const LocationLimits most = location_limits(vk, stage.stage);
  KILN_CHECK(check_limit("input locations", inputs.end, most.inputs));
  if (stage.stage == Stage::fragment) {
    KILN_CHECK(check_limit("input locations with those of its built-ins",
                           occupied_locations(inputs) + built_in_locations(stage), most.inputs));
  }
  return check_limit("output locations", outputs.end, most.outputs);
}

Result<void> check_fragment_writes(const Reflection& stage, const VkPhysicalDeviceLimits& limits) {
  std::uint64_t written = std::ranges::count(stage.outputs, "", &InterfaceVariable::built_in);
  for (const Binding& binding : stage.bindings) written += binding.used && binding.writable ? 1 : 0;
  return check_limit("outputs, storage buffers and storage images to write", written,
                     limits.maxFragmentCombinedOutputResources);
}

Result<void> check_workgroup_size(const Reflection& stage, std::span<const std::uint32_t, 3> sides,
                                  std::uint32_t in_all) {
  std::uint64_t invocations = 1;
  for (std::size_t axis = 0; axis < stage.workgroup_size.size(); ++axis) {
    KILN_CHECK(check_limit(fmt::format("invocations along a workgroup's {}", "xyz"[axis]),
                           stage.workgroup_size[axis], sides[axis]));
    invocations = std::min(invocations * stage.workgroup_size[axis], countless);
  }
  return check_limit("invocations in a workgroup", invocations, in_all);
}

/// Checks the number in an execution mode such as "OutputVertices 3".
Result<void> check_mode(const Reflection& stage, std::string_view mode, std::string_view what,
                        std::uint32_t most) {
  for (const std::string& text : stage.execution_modes) {
    if (!text.starts_with(mode)) continue;
    std::uint64_t needed = 0;
    std::from_chars(text.data() + text.rfind(' ') + 1, text.data() + text.size(), needed);
    KILN_CHECK(check_limit(what, needed, most));
  }
  return {};
}

Result<void> check_sizes(const Reflection& stage, const gpu::Vulkan& vk) {
  const VkPhysicalDeviceLimits& limits = vk.properties.limits;
  const VkPhysicalDeviceMeshShaderPropertiesEXT& mesh = vk.mesh;
  const bool knows_mesh_limits = mesh.maxMeshWorkGroupInvocations != 0;
  if (stage.stage == Stage::fragment) return check_fragment_writes(stage, limits);
  if (stage.stage == Stage::compute)
    return check_workgroup_size(stage, limits.maxComputeWorkGroupSize, limits.maxComputeWorkGroupInvocations);
  if (stage.stage == Stage::tessellation_control)
    return check_mode(stage, "OutputVertices", "vertices in a patch", limits.maxTessellationPatchSize);
  if (stage.stage == Stage::geometry) {
    KILN_CHECK(
        check_mode(stage, "Invocations", "invocations for a primitive", limits.maxGeometryShaderInvocations));
    return check_mode(stage, "OutputVertices", "output vertices", limits.maxGeometryOutputVertices);
  }
  if (stage.stage == Stage::task && knows_mesh_limits)
    return check_workgroup_size(stage, mesh.maxTaskWorkGroupSize, mesh.maxTaskWorkGroupInvocations);
  if (stage.stage != Stage::mesh || !knows_mesh_limits) return {};
  KILN_CHECK(check_workgroup_size(stage, mesh.maxMeshWorkGroupSize, mesh.maxMeshWorkGroupInvocations));
  KILN_CHECK(check_mode(stage, "OutputVertices", "output vertices", mesh.maxMeshOutputVertices));
  return check_mode(stage, "OutputPrimitives", "output primitives", mesh.maxMeshOutputPrimitives);
}

/// What an entry point's call tree does that reflection does not tell.
struct Reach {
  std::set<spirv::Id> shared_variables;
  bool has_subgroup_operations = false;
  bool has_quad_operations = false;
};

Reach reach_of(const spirv::Index& index, spirv::Id entry) {
  using spirv::Op;
  Reach reach;
  for (const spirv::Function* function : index.call_tree(entry)) {
    for (const spirv::Instruction instruction : function->code) {
      const Op op = instruction.op();
      reach.has_subgroup_operations |= op >= Op::GroupNonUniformElect && op <= Op::GroupNonUniformQuadSwap;
      reach.has_quad_operations |=
          op == Op::GroupNonUniformQuadBroadcast || op == Op::GroupNonUniformQuadSwap;
      index.for_each_id(instruction, [&](std::uint32_t at) {
        const spirv::Instruction used = index.definition(instruction[at]);
        if (used.op() == Op::Variable && used.as<spirv::StorageClass>(3) == spirv::StorageClass::Workgroup)
          reach.shared_variables.insert(instruction[at]);
      });
    }
  }
  return reach;
}

/// Of each type, with no padding.
std::map<spirv::Id, std::uint64_t> packed_sizes(const spirv::Index& index,
                                                std::span<const SpecValue> values) {
  using spirv::Op;
  const reflection::Constants constants(index, values);
  std::map<spirv::Id, std::uint64_t> sizes;
  for (const spirv::Instruction type : index.module()[spirv::Section::globals]) {
    const Op op = type.op();
    std::uint64_t size = 0;
    if (op == Op::TypeBool) size = 4;
    if (op == Op::TypeInt || op == Op::TypeFloat) size = type[2] / 8;
    if (op == Op::TypeVector || op == Op::TypeMatrix) size = sizes[type[2]] * type[3];
    if (op == Op::TypeArray)
      size = sizes[type[2]] *
             std::min(constants.scalar(type[3]).value_or(reflection::ScalarConstant{}).bits, countless);
    if (op == Op::TypeStruct) {
      for (const spirv::Id member : type.words(2)) size += sizes[member];
    }
    if (size != 0) sizes[type[1]] = std::min(size, countless);
  }
  return sizes;
}

std::uint64_t shared_bytes(const spirv::Index& index, const Reach& reach, std::span<const SpecValue> values) {
  if (reach.shared_variables.empty()) return 0;
  std::map<spirv::Id, std::uint64_t> sizes = packed_sizes(index, values);
  std::uint64_t bytes = 0;
  for (const spirv::Id variable : reach.shared_variables) {
    const spirv::Id type = index.pointee_of(variable);
    // Blocks with an explicit layout all lie over each other.
    const bool aliases = index.has_decoration(type, spirv::Decoration::Block);
    bytes = aliases ? std::max(bytes, sizes[type]) : bytes + sizes[type];
  }
  return bytes;
}

Result<void> check_code(const gpu::Vulkan& vk, const spirv::Index& index, const Shader& shader,
                        std::span<const SpecValue> values) {
  const std::optional<spirv::EntryPoint> entry =
      reflection::entry_point_of(index.module(), shader.reflection);
  const Reach reach = reach_of(index, entry ? entry->function : 0);

  const Stage stage = shader.reflection.stage;
  const bool has_subgroups = (vk.subgroups.supportedStages & stage_flag(stage)) != 0;
  const bool has_quads = vk.subgroups.quadOperationsInAllStages == VK_TRUE || stage == Stage::fragment ||
                         stage == Stage::compute;
  if ((reach.has_subgroup_operations && !has_subgroups) || (reach.has_quad_operations && !has_quads)) {
    return fail(codes::device_limit, fmt::format("the device has no {} operations in the {} stage",
                                                 has_subgroups ? "quad" : "subgroup", to_string(stage)));
  }
  if (stage != Stage::compute) return {};
  return check_limit("bytes of shared memory", shared_bytes(index, reach, values),
                     vk.properties.limits.maxComputeSharedMemorySize);
}

}  // namespace

Result<void> check_limit(std::string_view what, std::uint64_t needed, std::uint32_t most) {
  if (needed <= most) return {};
  return fail(codes::device_limit,
              fmt::format("the shader needs {} {}, and the device allows {}", needed, what, most));
}

Result<void> check_stage_limits(const gpu::Vulkan& vk, const Shader& shader,
                                std::span<const SpecValue> values) {
  KILN_TRY(const spirv::Module module, spirv::parse(shader.words));
  const spirv::Index index(module);
  KILN_CHECK(check_locations(vk, index, shader.reflection, values));
  KILN_CHECK(check_sizes(shader.reflection, vk));
  return check_code(vk, index, shader, values);
}

}  // namespace kiln::runtime
