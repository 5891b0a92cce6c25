#pragma once

#include <memory>

#include <kiln/app.hpp>

#include "engine/app/frames.hpp"
#include "engine/scene/readback.hpp"
#include "engine/scene/scene.hpp"

namespace kiln::app {

/// Draws a scene with no window. Destroy it before the scene: it waits for its frames.
class Offscreen {
 public:
  Offscreen(const gpu::Vulkan& vk, Runtime& runtime, scene::Scene& scene, std::unique_ptr<Frames> frames)
      : vk_(vk), runtime_(runtime), scene_(scene), frames_(std::move(frames)) {}

  /// Submits a frame, and leaves it in flight.
  [[nodiscard]] Result<void> draw(const scene::FrameInput& input);
  /// Gives the runtime a frame that draws nothing, and waits for it.
  [[nodiscard]] Result<void> idle();
  /// Waits for the frames in flight.
  [[nodiscard]] Result<void> finish() { return frames_->finish(); }

  /// Waits for the last frame drawn, and returns its picture.
  [[nodiscard]] Result<Picture> read();
  /// The same for one of the scene's resources. Destroy the copy before the device.
  [[nodiscard]] Result<scene::ImageCopy> read(scene::SceneImage& image);
  [[nodiscard]] Result<scene::BufferCopy> read(scene::StorageBuffer& buffer);

 private:
  Result<void> submit_and_wait();

  const gpu::Vulkan& vk_;
  Runtime& runtime_;
  scene::Scene& scene_;
  std::unique_ptr<Frames> frames_;
  VkExtent2D size_{};
};

}  // namespace kiln::app
