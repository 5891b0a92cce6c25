// Lets the inspector and the graph editor give pictures to a scene's samplers.
#pragma once

#include <kiln/inspector.hpp>

#include "engine/app/session.hpp"
#include "engine/app/ui_renderer.hpp"

namespace kiln::app {

class SceneTextures {
 public:
  SceneTextures(scene::Scene& scene, UiRenderer& ui) : scene_(scene), ui_(ui) {}

  /// For this frame, after the scene's `record`.
  [[nodiscard]] InspectorHost::Textures describe(const gpu::Frame& frame);

 private:
  struct Thumbnail {
    std::weak_ptr<const scene::Asset> source;
    gpu::Image image;
  };

  ImTextureID thumbnail(Pipeline pipeline, const std::string& sampler);

  scene::Scene& scene_;
  UiRenderer& ui_;
  gpu::Frame frame_;
  /// By the image's name.
  std::map<std::string, Thumbnail> thumbnails_;
};

/// The middle of the texture's first layer, as a display takes it.
[[nodiscard]] Picture thumbnail_of(const scene::Asset& texture);

// These three act on a sampler in every pass that reads the file `shader`, even if it has no such sampler
// yet.

/// The inspector's widget and a reset button, which fill the item width.
void draw_texture_field(Session& session, const std::filesystem::path& shader, const std::string& sampler);
[[nodiscard]] Result<void> choose_texture(Session& session, const std::filesystem::path& shader,
                                          const std::string& sampler, const std::filesystem::path& picture);
/// Gives the sampler `to` what has been chosen for `from`, unless it has a choice of its own.
void copy_texture(Session& session, const std::filesystem::path& shader, const std::string& from,
                  const std::string& to);

/// Whether the colours of the first pass that reads the file are linear light, which a swatch must encode.
[[nodiscard]] bool works_in_linear_light(Session& session, const std::filesystem::path& shader);

}  // namespace kiln::app
