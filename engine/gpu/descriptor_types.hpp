#pragma once

#include <vulkan/vulkan_core.h>

#include <kiln/reflection.hpp>

namespace kiln::gpu {

[[nodiscard]] constexpr VkDescriptorType to_vulkan(DescriptorType type) {
  if (type == DescriptorType::input_attachment) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  if (type == DescriptorType::acceleration_structure) return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
  return static_cast<VkDescriptorType>(type);
}
static_assert(to_vulkan(DescriptorType::storage_buffer) == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
              "the others are in Vulkan's order");

}  // namespace kiln::gpu
