// Hot reload of a whole scene. A new version waits, with its pipelines building beside those in use, until
// all of it works. Then it takes over in one frame.
#pragma once

#include "engine/scene/renderer.hpp"
#include "engine/scene/scene_loader.hpp"
#include "engine/scene/tuning.hpp"

namespace kiln::scene {

class Versions {
 public:
  Versions(const gpu::Vulkan& vk, Runtime& runtime, const SceneDesc& desc)
      : vk_(vk), runtime_(runtime), loader_(vk, desc), tuning_(desc.compile.defines) {}

  /// Waits for the first load, and shows it even if it is broken. Fails only if no edit could mend it.
  [[nodiscard]] Result<void> start();
  /// Takes up new loads and new shaders. Returns whether the shown version, or any of its plans, is new.
  [[nodiscard]] bool update(Renderer& renderer, bool resized);

  /// Loads a version with these, unless they are the chosen ones already.
  void choose(ChosenTextures textures);
  void preview(const project::MeshPreviews& previews) { loader_.preview(previews); }
  /// As `Tuning::save`, for the shown passes.
  [[nodiscard]] Result<void> save(const Camera* camera, const std::filesystem::path& file);

  [[nodiscard]] SceneVersion& shown() { return shown_; }
  [[nodiscard]] const SceneVersion& shown() const { return shown_; }
  /// The version that waits to take over, or else the shown one.
  [[nodiscard]] const SceneVersion& newest() const { return next_ ? *next_ : shown_; }
  /// Of the latest load, which may have failed.
  [[nodiscard]] const Diagnostics& load_diagnostics() const { return load_diagnostics_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }

 private:
  void receive(SceneLoader::Load load);
  std::shared_ptr<PassPipeline> pipeline_for(const std::shared_ptr<const LoadedScene>& loaded,
                                             const PassSpec& spec);
  bool can_adopt_next(Renderer& renderer, bool resized);
  void adopt_next();

  const gpu::Vulkan& vk_;
  Runtime& runtime_;
  SceneLoader loader_;
  Tuning tuning_;
  SceneVersion shown_;
  std::optional<SceneVersion> next_;
  Diagnostics load_diagnostics_;
  bool adopted_ = false;
};

}  // namespace kiln::scene
