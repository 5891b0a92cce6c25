#pragma once

#include "engine/layer/commands/command_buffer.hpp"

namespace kiln::layer {

/// The program's pools of one device, which own Kiln's side of its command buffers. Vulkan has the program
/// use each pool from one thread at a time. A handle that Kiln does not know is ignored.
class CommandPools {
 public:
  explicit CommandPools(const CommandContext& context) : context_(context) {}

  void add(VkCommandPool handle, const VkCommandPoolCreateInfo& info);
  void remove(VkCommandPool handle) { pools_.take(bits_of(handle)); }
  void reset(VkCommandPool handle);

  void allocate(const VkCommandBufferAllocateInfo& info, const VkCommandBuffer* handles);
  void free(VkCommandPool handle, std::span<const VkCommandBuffer> buffers);

 private:
  struct Pool {
    CommandBufferKind kind;
    std::unordered_map<VkCommandBuffer, CommandBuffer> buffers;
    /// Of the last one that was freed. Some programs allocate new buffers for each frame.
    ReuseHistory history;
  };

  const CommandContext& context_;
  ObjectTable<Pool> pools_;
};

}  // namespace kiln::layer
