// Draws Dear ImGui's draw lists. The packaged Vulkan backend cannot: it calls functions that volk makes
// variables, its interface differs in nearly every release, and 1.86 has no dynamic rendering.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include <imgui.h>

#include "engine/app/device.hpp"
#include "engine/gpu/frame.hpp"
#include "engine/gpu/resources.hpp"
#include "engine/scene/descriptors.hpp"
#include "engine/ui/common/drawing.hpp"

namespace kiln::app {

/// For a 2D view that will be in the layout SHADER_READ_ONLY_OPTIMAL when the UI is drawn.
[[nodiscard]] inline ImTextureID texture_id(VkImageView view) { return reinterpret_cast<ImTextureID>(view); }

/// Raw 32-bit channels in a storage buffer, and how to show them. The shader takes `look` as it is.
struct RawTexels {
  enum class Kind : std::uint32_t { floating, signed_integer, unsigned_integer };
  struct Look {
    /// 1 for each channel that is shown. One alone is shown in grey.
    std::array<float, 4> channels{};
    std::array<std::uint32_t, 2> size{};
    /// 1 or 4.
    std::uint32_t words = 4;
    Kind kind = Kind::floating;
    float gain = 1;
    /// 1 if red, green and blue are linear light, to be encoded for the display.
    std::uint32_t encodes_srgb = 0;
    std::array<std::uint32_t, 2> padding{};
  };

  VkBuffer buffer = VK_NULL_HANDLE;
  Look look;
};

class UiRenderer {
 public:
  /// Builds the current ImGui context's font.
  [[nodiscard]] static Result<std::unique_ptr<UiRenderer>> create(const Device& device, VkFormat format,
                                                                  std::uint32_t frames_in_flight);

  /// A texture for this frame's UI. There is one such, so a later call replaces it.
  [[nodiscard]] ImTextureID show(const RawTexels& texels);

  /// Makes `texture` a new image of the picture. Its old one lasts for as long as frames use it.
  [[nodiscard]] Result<void> upload(const gpu::Frame& frame, const Picture& picture, gpu::Image& texture);

  /// Draws over a colour attachment, at the current ImGui context's scale.
  [[nodiscard]] Result<void> draw(const gpu::Frame& frame, const ui::Drawing& drawing, VkImageView target,
                                  VkExtent2D size);

 private:
  UiRenderer(const Device& device, std::uint32_t frames_in_flight);
  Result<void> upload_font(const Device& device);
  Result<Pipeline> create_pipeline(VkFormat format, Result<Shader> fragment);
  Result<void> bind_texture(VkCommandBuffer cmd, ImTextureID texture, const std::array<float, 2>& scale);
  Result<void> upload_geometry(const gpu::Frame& frame, const ui::Drawing& drawing);

  const gpu::Vulkan& vk_;
  /// Its own, so that the inspector lists only the user's pipelines.
  Runtime runtime_;
  Pipeline textured_;
  /// Built when first needed.
  Pipeline raw_;
  VkFormat format_ = VK_FORMAT_UNDEFINED;
  gpu::Image font_;
  RawTexels texels_;
  scene::DescriptorArena descriptors_{vk_};
  /// Vertices, then indices, for each frame in flight.
  std::vector<gpu::Buffer> geometry_;
  gpu::Retirement retired_;
};

}  // namespace kiln::app
