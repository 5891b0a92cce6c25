#include "engine/runtime/memory_updates.hpp"

#include <algorithm>

namespace kiln::runtime {

void full_barrier(const gpu::Vulkan& vk, VkCommandBuffer cmd) {
  constexpr VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
  constexpr VkAccessFlags reads = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                                  VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_HOST_READ_BIT;
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = writes, .dstAccessMask = reads | writes};
  vk.CmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                        nullptr, 0, nullptr);
}

void MemoryUpdates::set_numbers(const MemoryRange& range, const std::vector<std::uint32_t>& numbers,
                                std::chrono::steady_clock::time_point saved_at) {
  if (saved_at < range->saved_at) return;
  range->saved_at = saved_at;
  if (range->numbers == numbers) return;
  range->numbers = numbers;
  waiting_[range] = {.words = numbers, .is_numbers = true};
}

void MemoryUpdates::clear(const MemoryRange& range) {
  waiting_[range] = {.words = std::vector<std::uint32_t>(range->words().size())};
}

void MemoryUpdates::write_now() const {
  for (const auto& [range, update] : waiting_) std::ranges::copy(update.words, range->words().begin());
}

void MemoryUpdates::begin_frame(const gpu::Vulkan& vk, const gpu::Frame& frame) {
  std::erase_if(in_flight_, [&](const auto& entry) {
    const auto& [range, update] = entry;
    if (update.frame > frame.completed || waiting_.contains(range)) return false;
    // This changes nothing, unless the host gave that frame up, as it may when its swapchain is out of date.
    if (update.is_numbers) std::ranges::copy(update.words, range->words().begin());
    return true;
  });
  if (waiting_.empty()) return;

  if (frame.cmd == VK_NULL_HANDLE) {
    write_now();
  } else {
    full_barrier(vk, frame.cmd);
    for (const auto& [range, update] : waiting_)
      vk.CmdUpdateBuffer(frame.cmd, range->buffer(), range->offset(), std::span(update.words).size_bytes(),
                         update.words.data());
    full_barrier(vk, frame.cmd);
  }
  for (auto& [range, update] : std::exchange(waiting_, {})) {
    update.frame = frame.number;
    in_flight_[range] = std::move(update);
  }
}

}  // namespace kiln::runtime
