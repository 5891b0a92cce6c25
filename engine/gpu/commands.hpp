// Short forms of the Vulkan 1.3 commands that several parts record.
#pragma once

#include <span>

#include "engine/gpu/resources.hpp"

namespace kiln::gpu {

/// One side of a barrier.
struct Access {
  VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_NONE;
  VkAccessFlags2 access = VK_ACCESS_2_NONE;
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;

  bool operator==(const Access&) const = default;
};

inline constexpr Access transfer_read{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                                      VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
inline constexpr Access transfer_write{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
inline constexpr Access colour_attachment{
    VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
    VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
inline constexpr Access fragment_sampling{VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
                                          VK_ACCESS_2_SHADER_READ_BIT,
                                          VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
inline constexpr Access host_read{VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};

/// For recording several barriers in one call.
[[nodiscard]] VkMemoryBarrier2 whole_memory_barrier(const Access& before, const Access& after);
[[nodiscard]] VkImageMemoryBarrier2 whole_image_barrier(VkImage image, const Access& before,
                                                        const Access& after, VkImageAspectFlags aspect);
void barriers(const Vulkan& vk, VkCommandBuffer cmd, std::span<const VkMemoryBarrier2> memory,
              std::span<const VkImageMemoryBarrier2> images);

void memory_barrier(const Vulkan& vk, VkCommandBuffer cmd, const Access& before, const Access& after);

/// Covers every level and layer.
void image_barrier(const Vulkan& vk, VkCommandBuffer cmd, VkImage image, const Access& before,
                   const Access& after, VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT);

/// Level 0 of every layer, tightly packed in the buffer.
void copy_to_image(const Vulkan& vk, VkCommandBuffer cmd, const Buffer& from, const Image& to);
void copy_to_buffer(const Vulkan& vk, VkCommandBuffer cmd, const Image& from, const Buffer& to);

/// Begins dynamic rendering, with the viewport and scissor over the whole extent.
void begin_rendering(const Vulkan& vk, VkCommandBuffer cmd, VkExtent2D extent,
                     std::span<const VkRenderingAttachmentInfo> colours,
                     const VkRenderingAttachmentInfo* depth = nullptr);

/// A stored colour attachment. Clearing makes it zero.
[[nodiscard]] VkRenderingAttachmentInfo attachment(VkImageView view, VkAttachmentLoadOp load);

}  // namespace kiln::gpu
