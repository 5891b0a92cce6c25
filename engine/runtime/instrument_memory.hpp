// The memory from which instrumented shaders read their numbers, and to which they write reports and traces.
// Shaders reach it by device address, or through one descriptor set for all of it.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/gpu/resources.hpp"

namespace kiln::runtime {

/// Any thread may call it.
class InstrumentMemory {
  struct Heap;

 public:
  /// A part of one of the buffers, which is free again once this is destroyed.
  class Range {
   public:
    Range(Heap& heap, VkDeviceSize offset, VkDeviceSize size) : heap_(heap), offset_(offset), size_(size) {}
    ~Range();
    Range(const Range&) = delete;
    Range& operator=(const Range&) = delete;

    [[nodiscard]] VkBuffer buffer() const;
    [[nodiscard]] VkDeviceSize offset() const { return offset_; }
    /// Mapped and coherent.
    [[nodiscard]] std::span<std::uint32_t> words() const;
    [[nodiscard]] VkDeviceAddress address() const;

    /// For MemoryUpdates alone: the numbers that it holds or is about to, and the save that they are from.
    std::vector<std::uint32_t> numbers;
    std::chrono::steady_clock::time_point saved_at;

   private:
    Heap& heap_;
    VkDeviceSize offset_;
    VkDeviceSize size_;
  };

  [[nodiscard]] static Result<std::unique_ptr<InstrumentMemory>> create(const gpu::Vulkan& vk,
                                                                        bool has_addresses);

  /// These return null when their buffer is full. The range starts out with the numbers, or with zeros.
  [[nodiscard]] std::shared_ptr<Range> allocate_numbers(std::span<const std::uint32_t> numbers);
  [[nodiscard]] std::shared_ptr<Range> allocate_loop_report();
  /// There is one, since one pipeline at a time is probed.
  [[nodiscard]] const std::shared_ptr<Range>& trace() const { return trace_; }

  [[nodiscard]] bool has_addresses() const { return numbers_.buffer.address != 0; }
  [[nodiscard]] static std::span<const VkDescriptorSetLayoutBinding> bindings();
  [[nodiscard]] VkDescriptorSetLayout set_layout() const { return *set_layout_; }
  /// Its one dynamic offset is that of the numbers of the pipeline's last stage.
  [[nodiscard]] const VkDescriptorSet& set() const { return set_; }

 private:
  struct Heap {
    std::shared_ptr<Range> allocate(VkDeviceSize size);
    void free(VkDeviceSize offset, VkDeviceSize size);

    gpu::Buffer buffer;
    std::mutex mutex;
    /// Their sizes, by offset.
    std::map<VkDeviceSize, VkDeviceSize> gaps;
  };

  Heap numbers_;
  Heap reports_;
  std::shared_ptr<Range> trace_;
  gpu::Owned<VkDescriptorSetLayout> set_layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

using MemoryRange = std::shared_ptr<InstrumentMemory::Range>;

}  // namespace kiln::runtime
