#include "engine/layer/commands/own_commands.hpp"

namespace kiln::layer {

Result<OwnCommands> OwnCommands::begin(const Next& next, CommandBufferKind kind,
                                       const VkCommandBufferBeginInfo* info) {
  OwnCommands own;
  KILN_TRY(own.pool,
           next.create(next.CreateCommandPool, next.DestroyCommandPool,
                       {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                        .flags = kind.is_protected ? VkFlags{VK_COMMAND_POOL_CREATE_PROTECTED_BIT} : 0,
                        .queueFamilyIndex = kind.family}));
  const VkCommandBufferAllocateInfo wanted{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = *own.pool,
                                           .level = kind.level,
                                           .commandBufferCount = 1};
  constexpr std::string_view action = "begin a command buffer";
  KILN_CHECK(gpu::check(next.AllocateCommandBuffers(next.device, &wanted, &own.handle), action));
  KILN_CHECK(gpu::check(next.set_loader_data(next.device, own.handle), action));
  const VkCommandBufferBeginInfo once{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  KILN_CHECK(gpu::check(next.BeginCommandBuffer(own.handle, info != nullptr ? info : &once), action));
  return own;
}

Result<void> end_commands(const Next& next, VkCommandBuffer cmd) {
  return gpu::check(next.EndCommandBuffer(cmd), "end a command buffer");
}

Result<gpu::Owned<VkFence>> create_fence(const Next& next) {
  return next.create(next.CreateFence, next.DestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
}

}  // namespace kiln::layer
