// What `kiln live` and `kiln render` draw: one shader, or the passes of a kiln.toml.
#pragma once

#include "engine/scene/chosen_textures.hpp"
#include "engine/scene/versions.hpp"

namespace kiln::scene {

/// A host of the runtime like any other. Destroy it before the runtime, once its frames have completed.
class Scene {
 public:
  /// Fails only when no edit could help: the input is missing, or is no kind of shader or scene.
  [[nodiscard]] static Result<std::unique_ptr<Scene>> open(const gpu::Vulkan& vk, Runtime& runtime,
                                                           SceneDesc desc);

  /// Records every pass, after the runtime's `begin_frame`. A pass with no good pipeline is left out.
  [[nodiscard]] Result<void> record(const gpu::Frame& frame, const FrameInput& input);

  /// What a window should show of the last `record`. Null if that made no picture.
  [[nodiscard]] SceneImage* shown_image() { return renderer_.shown_image(); }
  /// Blits the picture that `record` made, right way up, over an image of its size in the layout
  /// TRANSFER_DST_OPTIMAL.
  void blit_picture(VkCommandBuffer cmd, VkImage destination) { renderer_.blit_picture(cmd, destination); }

  /// As the last `record` left them.
  [[nodiscard]] Resources& resources() { return renderer_.resources(); }
  [[nodiscard]] std::span<const Pass> passes() const { return versions_.shown().passes; }
  /// Of the latest timed frame that has completed.
  [[nodiscard]] const PassTimer::Milliseconds& pass_times() const { return renderer_.pass_times(); }

  /// The errors that stand now, the scene's own and its pipelines'. Some, such as a name that matches
  /// nothing, are found by `record` and do not keep it from drawing.
  [[nodiscard]] Diagnostics errors() const;
  /// Its errors and warnings but for its pipelines', which the runtime logs.
  [[nodiscard]] Diagnostics own_diagnostics() const;
  /// All that it has read, with its shaders' includes.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  /// Of one of `passes`.
  [[nodiscard]] std::vector<SamplerState> samplers(const Pass& pass) const;
  [[nodiscard]] const ChosenTextures& textures() const { return versions_.tuning().textures(); }
  /// They are loaded in the background, and show in a later frame.
  void choose_textures(ChosenTextures textures) { versions_.choose(std::move(textures)); }
  /// The same for one picture, whose path starts from the current folder. An empty one takes the choice back.
  /// Fails if the path could not be saved.
  [[nodiscard]] Result<void> choose_texture(const PassSampler& sampler, const std::filesystem::path& picture,
                                            std::optional<bool> srgb = {});
  /// Draws those shaders on other meshes, once these are loaded. The same previews again cost nothing.
  void preview_meshes(const project::MeshPreviews& previews) { versions_.preview(previews); }
  /// Where the paths of chosen textures start.
  [[nodiscard]] std::filesystem::path folder() const { return desc_.input.parent_path(); }

  /// Stores the tweaked parameters, variants, constants and textures, and the camera, where `open` finds them
  /// again.
  [[nodiscard]] Result<void> save_parameters();
  [[nodiscard]] bool has_unsaved_parameters() const { return !versions_.tuning().is_saved(passes()); }
  /// Looking around is no work that could be lost, so this is apart from the parameters.
  [[nodiscard]] bool has_unsaved_camera() const { return !renderer_.camera().is_saved() && reads_camera(); }
  /// Whether moving the camera could change the picture.
  [[nodiscard]] bool reads_camera() const { return renderer_.reads_camera(passes()); }
  /// To carry them over to a later run without saving them.
  [[nodiscard]] UnsavedEdit unsaved_parameters() const;
  [[nodiscard]] Result<void> restore_parameters(const UnsavedEdit& edit);

 private:
  Scene(const gpu::Vulkan& vk, Runtime& runtime, SceneDesc desc);
  void log_new_diagnostics();

  SceneDesc desc_;
  Versions versions_;
  Renderer renderer_;
  Diagnostics mistakes_;
  Diagnostics logged_;
};

}  // namespace kiln::scene
