#include "engine/gpu/commands.hpp"

namespace kiln::gpu {
namespace {

VkBufferImageCopy whole_image(const Image& image) {
  return {.imageSubresource = {image.desc.aspect, 0, 0, image.desc.layers}, .imageExtent = image.desc.extent};
}

}  // namespace

VkMemoryBarrier2 whole_memory_barrier(const Access& before, const Access& after) {
  return {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
          .srcStageMask = before.stages,
          .srcAccessMask = before.access,
          .dstStageMask = after.stages,
          .dstAccessMask = after.access};
}

VkImageMemoryBarrier2 whole_image_barrier(VkImage image, const Access& before, const Access& after,
                                          VkImageAspectFlags aspect) {
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
          .srcStageMask = before.stages,
          .srcAccessMask = before.access,
          .dstStageMask = after.stages,
          .dstAccessMask = after.access,
          .oldLayout = before.layout,
          .newLayout = after.layout,
          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .image = image,
          .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
}

void barriers(const Vulkan& vk, VkCommandBuffer cmd, std::span<const VkMemoryBarrier2> memory,
              std::span<const VkImageMemoryBarrier2> images) {
  const VkDependencyInfo dependency{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                    .memoryBarrierCount = count(memory),
                                    .pMemoryBarriers = memory.data(),
                                    .imageMemoryBarrierCount = count(images),
                                    .pImageMemoryBarriers = images.data()};
  vk.CmdPipelineBarrier2(cmd, &dependency);
}

void memory_barrier(const Vulkan& vk, VkCommandBuffer cmd, const Access& before, const Access& after) {
  const VkMemoryBarrier2 barrier = whole_memory_barrier(before, after);
  barriers(vk, cmd, {&barrier, 1}, {});
}

void image_barrier(const Vulkan& vk, VkCommandBuffer cmd, VkImage image, const Access& before,
                   const Access& after, VkImageAspectFlags aspect) {
  const VkImageMemoryBarrier2 barrier = whole_image_barrier(image, before, after, aspect);
  barriers(vk, cmd, {}, {&barrier, 1});
}

void copy_to_image(const Vulkan& vk, VkCommandBuffer cmd, const Buffer& from, const Image& to) {
  const VkBufferImageCopy region = whole_image(to);
  vk.CmdCopyBufferToImage(cmd, *from.handle, *to.handle, transfer_write.layout, 1, &region);
}

void copy_to_buffer(const Vulkan& vk, VkCommandBuffer cmd, const Image& from, const Buffer& to) {
  const VkBufferImageCopy region = whole_image(from);
  vk.CmdCopyImageToBuffer(cmd, *from.handle, transfer_read.layout, *to.handle, 1, &region);
}

void begin_rendering(const Vulkan& vk, VkCommandBuffer cmd, VkExtent2D extent,
                     std::span<const VkRenderingAttachmentInfo> colours,
                     const VkRenderingAttachmentInfo* depth) {
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {.extent = extent},
                                  .layerCount = 1,
                                  .colorAttachmentCount = count(colours),
                                  .pColorAttachments = colours.data(),
                                  .pDepthAttachment = depth};
  vk.CmdBeginRendering(cmd, &rendering);
  const VkViewport viewport{
      .width = static_cast<float>(extent.width), .height = static_cast<float>(extent.height), .maxDepth = 1};
  vk.CmdSetViewport(cmd, 0, 1, &viewport);
  vk.CmdSetScissor(cmd, 0, 1, &rendering.renderArea);
}

VkRenderingAttachmentInfo attachment(VkImageView view, VkAttachmentLoadOp load) {
  return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
          .imageView = view,
          .imageLayout = colour_attachment.layout,
          .loadOp = load,
          .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
}

}  // namespace kiln::gpu
