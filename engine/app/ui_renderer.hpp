// Draws Dear ImGui's draw lists. The packaged Vulkan backend cannot: it calls functions that volk makes
// variables, its interface differs in nearly every release, and 1.86 has no dynamic rendering.
#pragma once

#include <memory>
#include <vector>

#include "engine/app/device.hpp"
#include "engine/gpu/frame.hpp"
#include "engine/gpu/resources.hpp"

namespace kiln::app {

class UiRenderer {
 public:
  /// Builds the current ImGui context's font.
  [[nodiscard]] static Result<std::unique_ptr<UiRenderer>> create(const Device& device, VkFormat format,
                                                                  std::uint32_t frames_in_flight);

  /// Draws what ImGui::Render made, over a colour attachment.
  [[nodiscard]] Result<void> draw(const gpu::Frame& frame, VkImageView target, VkExtent2D size);

 private:
  UiRenderer(const Device& device, std::uint32_t frames_in_flight);
  Result<void> upload_font(const Device& device);
  Result<void> create_pipeline(VkFormat format);
  Result<void> bind_font();
  Result<void> upload_geometry(const gpu::Frame& frame);

  const gpu::Vulkan& vk_;
  /// Its own, so that the inspector lists only the user's pipelines.
  Runtime runtime_;
  Pipeline pipeline_;
  gpu::Image font_;
  gpu::Owned<VkSampler> sampler_;
  gpu::Owned<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  /// Vertices, then indices, for each frame in flight.
  std::vector<gpu::Buffer> geometry_;
};

}  // namespace kiln::app
