// Shorter ways to call Vulkan. They exit with a message if it fails.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace sample {

inline void require(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "error: %s\n", otherwise);
  std::exit(3);
}

inline void check(VkResult result) { require(result >= VK_SUCCESS, "a Vulkan call failed"); }

template <class Info, class Handle>
Handle create(VkResult (*function)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              VkDevice device, const std::type_identity_t<Info>& info) {
  Handle handle{};
  check(function(device, &info, nullptr, &handle));
  return handle;
}

template <class Item>
std::vector<Item> list(auto function, auto... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  return items;
}

/// Coherent memory for the buffer, not yet bound to it.
inline VkDeviceMemory allocate_mappable(VkPhysicalDevice physical_device, VkDevice device, VkBuffer buffer,
                                        const void* next = nullptr) {
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_device, &memory);
  // Vulkan promises such a type for every buffer.
  constexpr VkMemoryPropertyFlags mapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t type = 0;
  while ((needs.memoryTypeBits >> type & 1) == 0 ||
         (memory.memoryTypes[type].propertyFlags & mapped) != mapped)
    ++type;
  return create(vkAllocateMemory, device,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .pNext = next,
                 .allocationSize = needs.size,
                 .memoryTypeIndex = type});
}

}  // namespace sample
