#include "engine/layer/commands/command_pools.hpp"

namespace kiln::layer {

void CommandPools::add(VkCommandPool handle, const VkCommandPoolCreateInfo& info) {
  auto pool = std::make_shared<Pool>();
  pool->kind = {.family = info.queueFamilyIndex,
                .is_protected = (info.flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT) != 0};
  pools_.add(bits_of(handle), std::move(pool));
}

void CommandPools::reset(VkCommandPool handle) {
  const std::shared_ptr<Pool> pool = pools_.find(bits_of(handle));
  if (!pool) return;
  for (auto& [cmd, buffer] : pool->buffers) buffer.reset();
}

void CommandPools::allocate(const VkCommandBufferAllocateInfo& info, const VkCommandBuffer* handles) {
  const std::shared_ptr<Pool> pool = pools_.find(bits_of(info.commandPool));
  if (!pool) return;
  CommandBufferKind kind = pool->kind;
  kind.level = info.level;
  for (VkCommandBuffer cmd : std::span(handles, info.commandBufferCount))
    pool->buffers.try_emplace(cmd, context_, cmd, kind, pool->history);
}

void CommandPools::free(VkCommandPool handle, std::span<const VkCommandBuffer> buffers) {
  const std::shared_ptr<Pool> pool = pools_.find(bits_of(handle));
  if (!pool) return;
  for (VkCommandBuffer cmd : buffers) {
    const auto found = pool->buffers.find(cmd);
    if (found == pool->buffers.end()) continue;
    found->second.reset();
    pool->history = found->second.history();
    pool->buffers.erase(found);
  }
}

}  // namespace kiln::layer
