// The one extra descriptor set, through which instrumented shaders read lifted numbers and report loops.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/gpu/resources.hpp"
#include "shadergen/passes/instrument/loop_budget.hpp"

namespace kiln::runtime {

class InstrumentSet {
 public:
  /// One edit's numbers. They never change, so frames in flight can share them, and a frame copies nothing.
  /// The space is free again once the slice is destroyed.
  class Slice {
   public:
    Slice(InstrumentSet& set, std::uint32_t offset) : set_(set), offset_(offset) {}
    ~Slice();
    Slice(const Slice&) = delete;
    Slice& operator=(const Slice&) = delete;

   private:
    friend InstrumentSet;
    InstrumentSet& set_;
    std::uint32_t offset_;
  };

  /// Frames write their loop reports to this many places in turn.
  static constexpr std::uint32_t report_places = 16;

  [[nodiscard]] static Result<std::unique_ptr<InstrumentSet>> create(const gpu::Vulkan& vk);

  [[nodiscard]] static std::span<const VkDescriptorSetLayoutBinding> bindings();
  [[nodiscard]] VkDescriptorSetLayout layout() const { return *layout_; }

  /// A set of this layout, whose shaders write to another buffer than the reports'.
  [[nodiscard]] Result<VkDescriptorSet> allocate_set(const VkDescriptorBufferInfo& written,
                                                     gpu::Owned<VkDescriptorPool>& pool) const;

  /// Null when every slice is in use. Any thread may call it.
  [[nodiscard]] std::shared_ptr<const Slice> store(std::span<const std::uint32_t> numbers);

  void bind(VkCommandBuffer cmd, VkPipelineBindPoint point, VkPipelineLayout layout, std::uint32_t set,
            const Slice* numbers, std::uint32_t report_place) const;

  /// Reads a report and clears it.
  [[nodiscard]] instrument::LoopReport take_report(std::uint32_t place) const;

 private:
  explicit InstrumentSet(const gpu::Vulkan& vk) : vk_(vk) {}

  const gpu::Vulkan& vk_;
  gpu::Buffer numbers_;
  gpu::Buffer reports_;
  gpu::Owned<VkDescriptorSetLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  std::mutex mutex_;
  std::vector<std::uint32_t> free_offsets_;
};

}  // namespace kiln::runtime
