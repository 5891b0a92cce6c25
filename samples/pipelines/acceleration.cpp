#include "acceleration.hpp"

namespace sample {

Acceleration::Acceleration(const Renderer& renderer, std::span<const VkAabbPositionsKHR> boxes)
    : renderer_(renderer) {
  VkCommandBuffer cmd{};
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = renderer.command_pool,
                                        .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(renderer.device, &one, &cmd));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(cmd, &begin));

  const VkDeviceAddress bottom_level =
      build(cmd, VK_GEOMETRY_TYPE_AABBS_KHR,
            {.aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                       .data = {upload(std::as_bytes(boxes))},
                       .stride = sizeof(VkAabbPositionsKHR)}},
            static_cast<uint32_t>(boxes.size()));
  const VkAccelerationStructureInstanceKHR instance{.transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                                    .mask = 0xff,
                                                    .accelerationStructureReference = bottom_level};
  top_level =
      build(cmd, VK_GEOMETRY_TYPE_INSTANCES_KHR,
            {.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                           .data = {upload(std::as_bytes(std::span(&instance, 1)))}}},
            1);

  check(vkEndCommandBuffer(cmd));
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &cmd};
  check(vkQueueSubmit(renderer.queue, 1, &submit, VK_NULL_HANDLE));
  check(vkQueueWaitIdle(renderer.queue));
}

Acceleration::~Acceleration() {
  for (VkAccelerationStructureKHR level : levels_)
    EXTENSION_FUNCTION(renderer_.device, vkDestroyAccelerationStructureKHR)(renderer_.device, level, nullptr);
}

VkDeviceAddress Acceleration::upload(std::span<const std::byte> input) {
  const Buffer& buffer = buffers_.emplace_back(
      renderer_, input.size(), VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
  std::memcpy(buffer.bytes, input.data(), input.size());
  return buffer.address;
}

VkDeviceAddress Acceleration::build(VkCommandBuffer cmd, VkGeometryTypeKHR type,
                                    const VkAccelerationStructureGeometryDataKHR& data, uint32_t count) {
  VkDevice device = renderer_.device;
  const VkAccelerationStructureGeometryKHR geometry{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, .geometryType = type, .geometry = data};
  VkAccelerationStructureBuildGeometryInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
      .type = type == VK_GEOMETRY_TYPE_INSTANCES_KHR ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                                                     : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
      .geometryCount = 1,
      .pGeometries = &geometry};
  VkAccelerationStructureBuildSizesInfoKHR sizes{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  const auto get_sizes = EXTENSION_FUNCTION(device, vkGetAccelerationStructureBuildSizesKHR);
  get_sizes(device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &count, &sizes);

  const Buffer& scratch =
      buffers_.emplace_back(renderer_, sizes.buildScratchSize, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  const Buffer& storage = buffers_.emplace_back(renderer_, sizes.accelerationStructureSize,
                                                VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
  levels_.push_back(create(EXTENSION_FUNCTION(device, vkCreateAccelerationStructureKHR), device,
                           {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                            .buffer = storage.handle,
                            .size = sizes.accelerationStructureSize,
                            .type = info.type}));
  info.scratchData.deviceAddress = scratch.address;
  info.dstAccelerationStructure = levels_.back();
  const VkAccelerationStructureBuildRangeInfoKHR range{.primitiveCount = count};
  const auto* ranges = &range;
  EXTENSION_FUNCTION(device, vkCmdBuildAccelerationStructuresKHR)(cmd, 1, &info, &ranges);
  barrier(cmd, VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);

  const VkAccelerationStructureDeviceAddressInfoKHR which{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
      .accelerationStructure = levels_.back()};
  return EXTENSION_FUNCTION(device, vkGetAccelerationStructureDeviceAddressKHR)(device, &which);
}

}  // namespace sample
