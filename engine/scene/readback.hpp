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
[[nodiscard]] Result<void> copy_image(const gpu::Vulkan& vk, VkCommandBuffer cmd, SceneImage& image,
                                      ImageCopy& copy);

/// A rectangle of one layer, face or slice, from its top left.
struct ImageWindow {
  std::array<std::uint32_t, 2> start{};
  std::array<std::uint32_t, 2> size{};
  std::uint32_t layer = 0;
  /// A texel anywhere in the layer.
  std::array<std::uint32_t, 2> pointer{};
  /// The mip level, whose texels and slices the others count.
  std::uint32_t level = 0;
};

/// With this, a sample fits the 128 MiB that any device lets a storage buffer have.
inline constexpr std::uint32_t max_sample_side = 2000;

/// As `copy_image`, for the window alone, and for fragment shaders too. Rows are left out evenly to keep
/// within `max_sample_side`, and so are a colour image's columns. An extra last row starts with the pointer's
/// texel.
[[nodiscard]] Result<void> sample_image(const gpu::Vulkan& vk, VkCommandBuffer cmd, SceneImage& image,
                                        const ImageWindow& window, ImageCopy& copy);

/// To the start of a buffer that the host reads.
void read_range(const gpu::Vulkan& vk, VkCommandBuffer cmd, StorageBuffer& buffer, VkDeviceSize offset,
                VkDeviceSize size, const gpu::Buffer& to);

/// The buffer must have memory.
[[nodiscard]] Result<BufferCopy> copy_buffer(const gpu::Vulkan& vk, VkCommandBuffer cmd,
                                             StorageBuffer& buffer);

}  // namespace kiln::scene
