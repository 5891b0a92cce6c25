// A window's frames: a background with Dear ImGui over it.
#pragma once

#include <functional>

#include "engine/app/frames.hpp"
#include "engine/app/swapchain.hpp"
#include "engine/app/ui_renderer.hpp"

namespace kiln::app {

/// The image must be in the layout TRANSFER_DST_OPTIMAL.
void clear_to_tile_colour(const gpu::Vulkan& vk, VkCommandBuffer cmd, VkImage image);

class Presenter {
 public:
  /// Builds the current ImGui context's font.
  [[nodiscard]] static Result<std::unique_ptr<Presenter>> create(const Device& device);

  [[nodiscard]] Frames& frames() { return *frames_; }
  [[nodiscard]] UiRenderer& renderer() { return *renderer_; }

  /// As `Swapchain::acquire`.
  [[nodiscard]] Result<std::optional<Swapchain::Image>> acquire(VkExtent2D window_size,
                                                                const gpu::Frame& frame) {
    return swapchain_.acquire(window_size, frame.number);
  }

  /// Submits the frame and presents the image. `fill` records the transfer that writes the background.
  [[nodiscard]] Result<void> show(const gpu::Frame& frame, const Swapchain::Image& image,
                                  const ui::Drawing& drawing, const std::function<void()>& fill);

 private:
  Presenter(const Device& device, Swapchain swapchain) : vk_(device.vk()), swapchain_(std::move(swapchain)) {}

  const gpu::Vulkan& vk_;
  Swapchain swapchain_;
  std::unique_ptr<UiRenderer> renderer_;
  /// Last, since it waits for the frames that use the others.
  std::unique_ptr<Frames> frames_;
};

}  // namespace kiln::app
