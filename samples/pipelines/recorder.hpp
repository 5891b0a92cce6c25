#pragma once

#include <array>
#include <functional>
#include <future>

#include "renderer.hpp"
#include "vulkan_calls.hpp"

namespace sample {

/// Records a part of the render pass on a thread of its own, from a command pool of its own.
class Recorder {
 public:
  explicit Recorder(const Renderer& renderer)
      : renderer_(renderer),
        pool_(create(vkCreateCommandPool, renderer.device,
                     {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                      .queueFamilyIndex = renderer.queue_family})) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .level = VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                           .commandBufferCount = frames_in_flight};
    check(vkAllocateCommandBuffers(renderer.device, &info, commands_.data()));
  }

  ~Recorder() { vkDestroyCommandPool(renderer_.device, pool_, nullptr); }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  std::future<VkCommandBuffer> start(std::function<void(VkCommandBuffer)> record) const {
    return std::async(std::launch::async, [this, record = std::move(record)] {
      VkCommandBuffer cmd = commands_[renderer_.frame_number % frames_in_flight];
      const VkCommandBufferInheritanceInfo within{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                  .renderPass = renderer_.render_pass};
      const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                          .flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                          .pInheritanceInfo = &within};
      check(vkBeginCommandBuffer(cmd, &info));
      renderer_.set_viewport(cmd);
      record(cmd);
      check(vkEndCommandBuffer(cmd));
      return cmd;
    });
  }

 private:
  const Renderer& renderer_;
  VkCommandPool pool_;
  std::array<VkCommandBuffer, frames_in_flight> commands_{};
};

}  // namespace sample
