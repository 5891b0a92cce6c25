#pragma once

#include <cstring>

#include "tests/engine/hosts/gpu.hpp"

namespace kiln::hosts {

/// One triangle across the positive z axis.
class TriangleScene {
 public:
  /// Returns the top level's address.
  VkDeviceAddress build(Gpu& gpu, VkCommandBuffer cmd) {
    const float corners[] = {-1, -1, 1, 3, -1, 1, -1, 3, 1};
    const VkAccelerationStructureGeometryTrianglesDataKHR triangle{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData = {upload(gpu, corners)},
        .vertexStride = 3 * sizeof(float),
        .maxVertex = 2,
        .indexType = VK_INDEX_TYPE_NONE_KHR};
    const VkAccelerationStructureInstanceKHR instance{
        .transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        .mask = 0xff,
        .accelerationStructureReference =
            build_level(gpu, cmd, VK_GEOMETRY_TYPE_TRIANGLES_KHR, {.triangles = triangle})};
    return build_level(
        gpu, cmd, VK_GEOMETRY_TYPE_INSTANCES_KHR,
        {.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                       .data = {upload(gpu, instance)}}});
  }

 private:
  VkDeviceAddress upload(const Gpu& gpu, const auto& input) {
    buffers_.push_back(
        gpu.make_buffer(sizeof input, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR));
    std::memcpy(buffers_.back().bytes, &input, sizeof input);
    return buffers_.back().address;
  }

  VkDeviceAddress build_level(Gpu& gpu, VkCommandBuffer cmd, VkGeometryTypeKHR type,
                              const VkAccelerationStructureGeometryDataKHR& data) {
    const VkAccelerationStructureGeometryKHR geometry{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = type,
        .geometry = data};
    VkAccelerationStructureBuildGeometryInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type == VK_GEOMETRY_TYPE_INSTANCES_KHR ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                                                       : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .geometryCount = 1,
        .pGeometries = &geometry};
    const VkAccelerationStructureBuildRangeInfoKHR range{.primitiveCount = 1};
    VkAccelerationStructureBuildSizesInfoKHR sizes{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    vkGetAccelerationStructureBuildSizesKHR(gpu.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR,
                                            &info, &range.primitiveCount, &sizes);
    buffers_.push_back(gpu.make_buffer(sizes.buildScratchSize, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
    info.scratchData.deviceAddress = buffers_.back().address;
    buffers_.push_back(gpu.make_buffer(sizes.accelerationStructureSize,
                                       VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR));
    info.dstAccelerationStructure =
        gpu.make(vkCreateAccelerationStructureKHR, vkDestroyAccelerationStructureKHR,
                 {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                  .buffer = buffers_.back().handle,
                  .size = sizes.accelerationStructureSize,
                  .type = info.type});
    const auto* ranges = &range;
    vkCmdBuildAccelerationStructuresKHR(cmd, 1, &info, &ranges);
    barrier(cmd);
    const VkAccelerationStructureDeviceAddressInfoKHR which{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = info.dstAccelerationStructure};
    return vkGetAccelerationStructureDeviceAddressKHR(gpu.device, &which);
  }

  std::vector<Buffer> buffers_;
};

}  // namespace kiln::hosts
