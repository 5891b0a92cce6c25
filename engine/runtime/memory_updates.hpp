// Changes numbers and clears reports in place, so that command buffers which were recorded earlier see it
// too.
#pragma once

#include <chrono>
#include <map>
#include <vector>

#include "engine/gpu/frame.hpp"
#include "engine/runtime/instrument_memory.hpp"

namespace kiln::runtime {

/// Orders all the work before it ahead of all the work after it, and of the host's reads.
void full_barrier(const gpu::Vulkan& vk, VkCommandBuffer cmd);

/// Updates go into the frame's command buffer, which leaves the frames in flight with the old contents.
class MemoryUpdates {
 public:
  /// It does nothing if the range holds these numbers, or those of a later save.
  void set_numbers(const MemoryRange& range, const std::vector<std::uint32_t>& numbers,
                   std::chrono::steady_clock::time_point saved_at);
  void clear(const MemoryRange& range);

  /// Without a command buffer, it writes at once.
  void begin_frame(const gpu::Vulkan& vk, const gpu::Frame& frame);
  /// Writes from the host, for a swap in the middle of a frame. The next frame still repeats it, in case an
  /// earlier update was in flight.
  void write_now() const;

 private:
  struct Update {
    std::vector<std::uint32_t> words;
    bool is_numbers = false;
    std::int64_t frame = 0;
  };

  std::map<MemoryRange, Update> waiting_;
  std::map<MemoryRange, Update> in_flight_;
};

}  // namespace kiln::runtime
