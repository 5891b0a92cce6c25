// Copies of a scene's images and buffers that the host can read, once the frame that records them has
// completed.
#pragma once

#include "engine/scene/buffers.hpp"
#include "engine/scene/images.hpp"

namespace kiln::scene {

/// The first level, at full precision. Rows run from the top, and on through a cube's faces or a volume's
/// slices.
struct ImageCopy {
  /// Channels that the format lacks are those of (0, 0, 0, 1).
  [[nodiscard]] std::array<double, 4> at(std::uint32_t x, std::uint32_t y) const;

  std::uint32_t width = 0;
  std::uint32_t height = 0;
  const Format* format = nullptr;
  gpu::Image widened;
  gpu::Buffer texels;
};

struct BufferCopy {
  BufferLayout layout;
  gpu::Buffer contents;
};

/// It uses the copy's memory again if that fits. No frame may still be using it.
[[nodiscard]] Result<void> copy_image(const gpu::Vulkan& vk, VkCommandBuffer cmd, Image& image,
                                      ImageCopy& copy);

void copy_range(const gpu::Vulkan& vk, VkCommandBuffer cmd, StorageBuffer& buffer, const VkBufferCopy& region,
                const gpu::Buffer& to);

/// The buffer must have memory.
[[nodiscard]] Result<BufferCopy> copy_buffer(const gpu::Vulkan& vk, VkCommandBuffer cmd,
                                             StorageBuffer& buffer);

}  // namespace kiln::scene
