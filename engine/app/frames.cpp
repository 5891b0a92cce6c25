#include "engine/app/frames.hpp"

#include <volk.h>

namespace kiln::app {

Result<std::unique_ptr<Frames>> Frames::create(const Device& device, std::uint32_t in_flight) {
  const gpu::Vulkan& vk = device.vk();
  std::unique_ptr<Frames> frames(new Frames(device));
  frames->slots_.resize(in_flight);
  for (Slot& slot : frames->slots_) {
    KILN_TRY(slot.done,
             vk.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}));
    KILN_TRY(slot.pool, vk.create(vkCreateCommandPool, vkDestroyCommandPool,
                                  {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                   .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                   .queueFamilyIndex = device.queue_family()}));
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = *slot.pool,
                                           .commandBufferCount = 1};
    KILN_CHECK(
        gpu::check(vkAllocateCommandBuffers(vk.device, &info, &slot.cmd), "allocate a command buffer"));
  }
  return frames;
}

Frames::~Frames() { vkQueueWaitIdle(device_.queue()); }

Result<gpu::Frame> Frames::begin() {
  VkDevice device = device_.vk().device;
  KILN_CHECK(wait_for(next_ - std::ssize(slots_)));
  while (completed_ + 1 < next_ && vkGetFenceStatus(device, *slot_of(completed_ + 1).done) == VK_SUCCESS)
    ++completed_;

  const Slot& slot = slot_of(next_);
  KILN_CHECK(gpu::check(vkResetCommandPool(device, *slot.pool, 0), "reset a command pool"));
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  KILN_CHECK(gpu::check(vkBeginCommandBuffer(slot.cmd, &info), "begin a frame"));
  return gpu::Frame{slot.cmd, next_, completed_};
}

Result<void> Frames::submit(VkSemaphore acquired, VkSemaphore rendered) {
  const Slot& slot = slot_of(next_);
  KILN_CHECK(gpu::check(vkEndCommandBuffer(slot.cmd), "end a frame"));
  KILN_CHECK(gpu::check(vkResetFences(device_.vk().device, 1, &*slot.done), "reset a fence"));
  const VkPipelineStageFlags waiting_stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = acquired != VK_NULL_HANDLE ? 1U : 0U,
                          .pWaitSemaphores = &acquired,
                          .pWaitDstStageMask = &waiting_stage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &slot.cmd,
                          .signalSemaphoreCount = rendered != VK_NULL_HANDLE ? 1U : 0U,
                          .pSignalSemaphores = &rendered};
  KILN_CHECK(gpu::check(vkQueueSubmit(device_.queue(), 1, &info, *slot.done), "submit a frame"));
  ++next_;
  return {};
}

Result<void> Frames::finish() { return wait_for(next_ - 1); }

Result<void> Frames::wait_for(std::int64_t frame) {
  for (; completed_ < frame; ++completed_) {
    const VkResult waited =
        vkWaitForFences(device_.vk().device, 1, &*slot_of(completed_ + 1).done, VK_TRUE, UINT64_MAX);
    KILN_CHECK(gpu::check(waited, "finish a frame"));
  }
  return {};
}

}  // namespace kiln::app
