#pragma once

#include <kiln/picture.hpp>

#include "engine/scene/scene.hpp"

namespace kiln::app {

/// Brings a scene's picture to the host as a window shows it. It uses its memory again while the size stays.
class PictureCapture {
 public:
  /// `size` is that of the scene's last frame. No frame may still be using an earlier capture.
  [[nodiscard]] Result<void> record(const gpu::Vulkan& vk, VkCommandBuffer cmd, scene::Scene& scene,
                                    VkExtent2D size);
  /// Once that frame has completed.
  [[nodiscard]] Picture picture() const;

 private:
  gpu::Image image_;
  gpu::Buffer pixels_;
};

}  // namespace kiln::app
