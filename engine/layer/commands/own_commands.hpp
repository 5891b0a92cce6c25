#pragma once

#include "engine/layer/base/next.hpp"

namespace kiln::layer {

/// What a command buffer was allocated for.
struct CommandBufferKind {
  std::uint32_t family = 0;
  VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY;
  bool is_protected = false;
};

/// A command buffer of Kiln's. It has a pool to itself, so any thread may record or destroy it.
struct OwnCommands {
  /// Returns it ready to record. Without `info`, it is for one submission.
  [[nodiscard]] static Result<OwnCommands> begin(const Next& next, CommandBufferKind kind,
                                                 const VkCommandBufferBeginInfo* info = nullptr);

  gpu::Owned<VkCommandPool> pool;
  VkCommandBuffer handle = VK_NULL_HANDLE;
};

[[nodiscard]] Result<void> end_commands(const Next& next, VkCommandBuffer cmd);
[[nodiscard]] Result<gpu::Owned<VkFence>> create_fence(const Next& next);

}  // namespace kiln::layer
