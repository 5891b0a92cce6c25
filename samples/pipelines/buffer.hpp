#pragma once

#include <cstring>

#include "renderer.hpp"
#include "vulkan_calls.hpp"

/// The loader exports only core functions.
#define EXTENSION_FUNCTION(device, name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

namespace sample {

/// Mapped, and filled with zeros. Shaders reach it by its address.
class Buffer {
 public:
  Buffer(const Renderer& renderer, VkDeviceSize size, VkBufferUsageFlags usage) : device_(renderer.device) {
    // No table or scratch buffer asks for more.
    constexpr VkDeviceSize alignment = 256;
    handle = create(vkCreateBuffer, device_,
                    {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                     .size = size + alignment,
                     .usage = usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
    const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    memory_ = allocate_mappable(renderer.physical_device, device_, handle, &addressed);
    check(vkBindBufferMemory(device_, handle, memory_, 0));
    void* mapped = nullptr;
    check(vkMapMemory(device_, memory_, 0, VK_WHOLE_SIZE, 0, &mapped));
    const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = handle};
    const VkDeviceAddress start = vkGetBufferDeviceAddress(device_, &which);
    address = (start + alignment - 1) / alignment * alignment;
    bytes = static_cast<std::byte*>(mapped) + (address - start);
    std::memset(bytes, 0, size);
  }

  ~Buffer() {
    vkDestroyBuffer(device_, handle, nullptr);
    vkFreeMemory(device_, memory_, nullptr);
  }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  VkBuffer handle{};
  VkDeviceAddress address = 0;
  std::byte* bytes = nullptr;

 private:
  VkDevice device_;
  VkDeviceMemory memory_{};
};

inline void barrier(VkCommandBuffer cmd, VkPipelineStageFlags before, VkPipelineStageFlags after) {
  const VkMemoryBarrier writes{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(cmd, before, after, 0, 1, &writes, 0, nullptr, 0, nullptr);
}

}  // namespace sample
