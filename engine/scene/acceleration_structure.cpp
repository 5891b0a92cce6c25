#include "engine/scene/acceleration_structure.hpp"

#include "engine/gpu/commands.hpp"

namespace kiln::scene {
namespace {

/// The most that a device may ask for.
constexpr VkDeviceSize scratch_alignment = 256;

constexpr gpu::Access structure_build{VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR,
                                      VK_ACCESS_2_ACCELERATION_STRUCTURE_WRITE_BIT_KHR};
constexpr gpu::Access structure_read{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                     VK_ACCESS_2_ACCELERATION_STRUCTURE_READ_BIT_KHR};

VkAccelerationStructureGeometryKHR triangles_of(const Mesh& mesh) {
  return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
          .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
          .geometry = {.triangles = {.sType =
                                         VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                     .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                     .vertexData = {mesh.data.address + offsetof(media::Vertex, position)},
                                     .vertexStride = sizeof(media::Vertex),
                                     .maxVertex = mesh.vertex_count - 1,
                                     .indexType = VK_INDEX_TYPE_UINT32,
                                     .indexData = {mesh.data.address + mesh.index_offset}}},
          .flags = VK_GEOMETRY_OPAQUE_BIT_KHR};
}

VkAccelerationStructureGeometryKHR instances_in(const gpu::Buffer& buffer) {
  return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
          .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
          .geometry = {
              .instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                            .data = {buffer.address}}}};
}

Result<gpu::Buffer> upload_instance(const gpu::Vulkan& vk, VkAccelerationStructureKHR bottom) {
  const VkAccelerationStructureDeviceAddressInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
      .accelerationStructure = bottom};
  const VkAccelerationStructureInstanceKHR instance{
      .transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
      .mask = 0xFF,
      .accelerationStructureReference = vk.GetAccelerationStructureDeviceAddressKHR(vk.device, &info)};
  return upload(vk, structure_input_usage(vk), {std::as_bytes(std::span(&instance, 1))});
}

}  // namespace

VkBufferUsageFlags structure_input_usage(const gpu::Vulkan& vk) {
  if (vk.CreateAccelerationStructureKHR == nullptr) return 0;
  return VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
         VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
}

VkAccelerationStructureBuildGeometryInfoKHR AccelerationStructure::Level::build_info() const {
  return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
          .type = geometry.geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR
                      ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                      : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
          .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
          .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
          .dstAccelerationStructure = *handle,
          .geometryCount = 1,
          .pGeometries = &geometry};
}

Result<void> AccelerationStructure::Level::allocate(const gpu::Vulkan& vk) {
  const VkAccelerationStructureBuildGeometryInfoKHR info = build_info();
  VkAccelerationStructureBuildSizesInfoKHR sizes{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  vk.GetAccelerationStructureBuildSizesKHR(vk.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info,
                                           &primitives, &sizes);
  const auto addressable = [&](VkDeviceSize size, VkBufferUsageFlags usage) {
    return gpu::create_buffer(vk, size, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                              gpu::Memory::device);
  };
  KILN_TRY(gpu::Buffer space,
           addressable(sizes.buildScratchSize + scratch_alignment, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
  scratch = std::make_shared<gpu::Buffer>(std::move(space));
  KILN_TRY(memory, addressable(sizes.accelerationStructureSize,
                               VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR));
  KILN_TRY(handle, vk.create(vk.CreateAccelerationStructureKHR, vk.DestroyAccelerationStructureKHR,
                             {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                              .buffer = *memory.handle,
                              .size = memory.size,
                              .type = info.type}));
  return {};
}

void AccelerationStructure::Level::build(const Recording& recording) {
  if (!scratch) return;
  VkAccelerationStructureBuildGeometryInfoKHR info = build_info();
  info.scratchData.deviceAddress =
      (scratch->address + scratch_alignment - 1) / scratch_alignment * scratch_alignment;
  const VkAccelerationStructureBuildRangeInfoKHR range{.primitiveCount = primitives};
  const auto* ranges = &range;
  recording.vk.CmdBuildAccelerationStructuresKHR(recording.cmd, 1, &info, &ranges);
  gpu::memory_barrier(recording.vk, recording.cmd, structure_build, structure_read);
  recording.retire(std::move(scratch));
}

Result<std::shared_ptr<AccelerationStructure>> AccelerationStructure::allocate(
    const gpu::Vulkan& vk, std::shared_ptr<const Mesh> mesh) {
  auto made = std::make_shared<AccelerationStructure>();
  made->bottom_ = {triangles_of(*mesh), mesh->index_count / 3};
  made->mesh_ = std::move(mesh);
  KILN_CHECK(made->bottom_.allocate(vk));
  KILN_TRY(made->instance_, upload_instance(vk, *made->bottom_.handle));
  made->top_ = {instances_in(made->instance_), 1};
  KILN_CHECK(made->top_.allocate(vk));
  return made;
}

void AccelerationStructure::build(const Recording& recording) {
  bottom_.build(recording);
  top_.build(recording);
}

}  // namespace kiln::scene
