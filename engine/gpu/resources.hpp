// Buffers and images with memory of their own. The engine makes few, so it needs no allocator.
#pragma once

#include <cstddef>
#include <span>

#include "engine/gpu/vulkan.hpp"

namespace kiln::gpu {

enum class Memory : std::uint8_t {
  device,
  /// Mapped and coherent, for the host to write.
  upload,
  /// Mapped and coherent, and cached where possible, for the host to read.
  readback,
};

struct Buffer {
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> handle;
  VkDeviceSize size = 0;
  /// Empty for Memory::device.
  std::span<std::byte> bytes;
  /// 0 unless its usage asked for one.
  VkDeviceAddress address = 0;
};

[[nodiscard]] Result<Buffer> create_buffer(const Vulkan& vk, VkDeviceSize size, VkBufferUsageFlags usage,
                                           Memory memory);

struct ImageDesc {
  VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  VkExtent3D extent{1, 1, 1};
  VkImageUsageFlags usage = 0;
  VkImageViewType view = VK_IMAGE_VIEW_TYPE_2D;
  VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
  std::uint32_t levels = 1;
  /// A cube has six.
  std::uint32_t layers = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

struct Image {
  Owned<VkDeviceMemory> memory;
  Owned<VkImage> handle;
  Owned<VkImageView> view;
  ImageDesc desc;
};

/// Fails with "picture-size" when the device cannot hold an image so large, and with "device-limit" when it
/// has none of the kind. It gets fewer levels where the device allows no more, as Metal does in 1D.
[[nodiscard]] Result<Image> create_image(const Vulkan& vk, const ImageDesc& desc);

}  // namespace kiln::gpu
