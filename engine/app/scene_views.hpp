// Shows a scene's passes, images and buffers to the inspector.
#pragma once

#include <kiln/inspector.hpp>

#include "engine/app/scene_textures.hpp"
#include "engine/app/ui_renderer.hpp"
#include "engine/scene/readback.hpp"
#include "engine/scene/scene.hpp"

namespace kiln::app {

/// What the inspector asks to see is copied in the frame that asks, and is answered once that has completed.
class SceneViews {
 public:
  SceneViews(const gpu::Vulkan& vk, scene::Scene& scene, UiRenderer& ui) : vk_(vk), scene_(scene), ui_(ui) {}

  /// For this frame, after the scene's `record`.
  [[nodiscard]] InspectorHost describe(const gpu::Frame& frame);

 private:
  /// Two copies: one is shown while the device fills the other.
  template <class Copy>
  struct DoubleBuffer {
    struct Side {
      std::string name;
      Copy copy;
      /// The last frame that wrote or read it.
      std::int64_t frame = -1;
    };

    /// Swaps in a copy that has arrived. Returns whether `coming` is free for the next.
    bool advance(const gpu::Frame& frame) {
      if (coming.frame > frame.completed) return false;
      if (std::exchange(in_flight, false)) std::swap(shown, coming);
      return coming.frame <= frame.completed;
    }

    Side shown;
    Side coming;
    bool in_flight = false;
  };
  struct Sample {
    scene::ImageCopy texels;
    scene::ImageWindow window;
    /// Of the image.
    std::array<std::uint32_t, 3> size{};
  };
  struct Excerpt {
    gpu::Buffer memory;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  std::optional<InspectorHost::Picture> show_image(const InspectorHost::Image& image,
                                                   const InspectorHost::Look& look);
  bool read_buffer(const InspectorHost::Buffer& buffer, std::uint64_t offset, std::span<std::byte> bytes);
  Result<void> copy_excerpt(scene::StorageBuffer& buffer, std::uint64_t offset, std::uint64_t size,
                            Excerpt& excerpt);

  const gpu::Vulkan& vk_;
  scene::Scene& scene_;
  UiRenderer& ui_;
  SceneTextures textures_{scene_, ui_};
  gpu::Frame frame_;
  DoubleBuffer<Sample> images_;
  DoubleBuffer<Excerpt> excerpts_;
};

}  // namespace kiln::app
