// Descriptor sets and uniform memory that last one frame, and the samplers that they refer to.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "engine/gpu/frame.hpp"
#include "engine/gpu/resources.hpp"
#include "engine/media/material.hpp"
#include "engine/scene/description.hpp"

namespace kiln::scene {

/// Sets are written afresh each frame. That costs microseconds, and no reload, resize or swap of images can
/// leave one stale. Memory is reused once the frame that took it has completed.
class DescriptorArena {
 public:
  explicit DescriptorArena(const gpu::Vulkan& vk) : vk_(vk) {}

  void begin_frame(const gpu::Frame& frame) { frame_ = frame; }

  /// `descriptors` is at least the layout's number, and at most `max_pass_descriptors`.
  [[nodiscard]] Result<VkDescriptorSet> allocate(VkDescriptorSetLayout layout, std::uint32_t descriptors);

  /// Takes at most `max_block_bytes`.
  [[nodiscard]] Result<VkDescriptorBufferInfo> upload(std::span<const std::byte> bytes);

  [[nodiscard]] Result<VkSampler> sampler(SamplerSpec sampling, bool compares);
  [[nodiscard]] Result<VkSampler> material_sampler(const media::Sampler& sampling, bool compares);

 private:
  template <class T>
  struct Page {
    T object;
    std::int64_t frame = -1;
    VkDeviceSize used = 0;
  };

  /// A page of this frame that has room, or else one that no frame uses any more, or else null.
  template <class T>
  Page<T>* find_page(std::vector<Page<T>>& pages, VkDeviceSize most_used);

  const gpu::Vulkan& vk_;
  gpu::Frame frame_;
  std::vector<Page<gpu::Owned<VkDescriptorPool>>> pools_;
  std::vector<Page<gpu::Buffer>> uniforms_;
  std::map<std::pair<media::Sampler, bool>, gpu::Owned<VkSampler>> samplers_;
};

}  // namespace kiln::scene
