// Draws a Shadertoy shader in one way, whoever built its pipeline.
#pragma once

#include <functional>

#include "engine/app/frames.hpp"
#include "engine/gpu/objects.hpp"
#include "engine/gpu/resources.hpp"
#include "tools/bench/reload/bench.hpp"

namespace kiln::bench {

class Canvas {
 public:
  static constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

  explicit Canvas(const Setup& setup);

  [[nodiscard]] VkPipelineLayout layout() const { return *layout_; }
  /// The uniform block, as Kiln lays it out.
  [[nodiscard]] const std::vector<Member>& uniforms() const { return uniforms_; }

  /// Waits for the pipeline, and throws if there is none.
  Pipeline load(Runtime& runtime, const std::filesystem::path& file) const;

  /// These return once the frame has finished.
  void draw(VkPipeline pipeline);
  void draw(Runtime& runtime, Pipeline pipeline, int repeats = 1);

  [[nodiscard]] std::vector<std::byte> pixels();

 private:
  void create_descriptors();
  void fill_resources();
  void run(const std::function<void(const gpu::Frame&)>& record);
  void cover(VkCommandBuffer cmd, int repeats);

  const gpu::Vulkan& vk_;
  VkExtent2D size_;
  std::vector<Member> uniforms_;
  std::vector<VkDescriptorSetLayoutBinding> bindings_;
  gpu::Image picture_;
  gpu::Image noise_;
  gpu::Buffer block_;
  gpu::Owned<VkSampler> sampler_;
  gpu::Owned<VkDescriptorSetLayout> set_layout_;
  gpu::Owned<VkPipelineLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  std::unique_ptr<app::Frames> frames_;
};

}  // namespace kiln::bench
