// Descriptors and push constants for any fragment shader that takes uniform blocks and 2D textures.
#pragma once

#include "engine/gpu/objects.hpp"
#include "engine/gpu/resources.hpp"
#include "tools/bench/reload/bench.hpp"

namespace kiln::bench {

/// Members get plausible values, so that the shader does its usual work. Those of libretro's shaders get the
/// defaults of the `#pragma parameter` lines in the file, or in a `parameters.inc` beside it.
class ShaderInputs {
 public:
  /// It throws if the shader needs any other kind of resource.
  ShaderInputs(const Setup& setup, const std::filesystem::path& file, Reflection reflection,
               const VkDescriptorImageInfo& texture);

  [[nodiscard]] const Reflection& reflection() const { return reflection_; }
  [[nodiscard]] VkPipelineLayout layout() const { return *layout_; }
  [[nodiscard]] HostLayout host_layout() const { return {{{*set_layout_, bindings_}}, push_ranges_, 1}; }

  /// Sets Shadertoy's iTime, if the shader has it.
  void set_time(double seconds) const;
  void bind(VkCommandBuffer cmd) const;

 private:
  const gpu::Vulkan& vk_;
  Reflection reflection_;
  std::vector<VkDescriptorSetLayoutBinding> bindings_;
  std::vector<VkPushConstantRange> push_ranges_;
  std::vector<gpu::Buffer> blocks_;
  std::vector<std::byte> push_constants_;
  gpu::Owned<VkDescriptorSetLayout> set_layout_;
  gpu::Owned<VkPipelineLayout> layout_;
  gpu::Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace kiln::bench
