// Records the frames of whichever version of a scene it is given, and keeps what lasts from one to the next.
#pragma once

#include "engine/scene/pass_timer.hpp"
#include "engine/scene/replay.hpp"
#include "engine/scene/scene_version.hpp"

namespace kiln::scene {

class Renderer {
 public:
  Renderer(const gpu::Vulkan& vk, Target target, bool for_probing)
      : vk_(vk), for_probing_(for_probing), resources_(descriptors_, std::move(target)) {}

  /// Returns whether the picture had another size.
  bool resize(VkExtent2D size);
  /// Allocates the resources of the version that the next `record` draws, beside those in use. If that fails,
  /// it returns false and the version's `resource_errors` say why.
  [[nodiscard]] bool reserve(SceneVersion& version);
  /// Call it when the version or its plans have changed, so that the resources are fitted to them again.
  void invalidate() { stale_ = true; }

  /// What keeps the version or one of its passes from drawing is left in their own errors.
  [[nodiscard]] Result<void> record(const gpu::Frame& frame, const FrameInput& input, SceneVersion& version);
  [[nodiscard]] SceneImage* shown_image();
  void blit_picture(VkCommandBuffer cmd, VkImage destination);

  [[nodiscard]] Resources& resources() { return resources_; }
  [[nodiscard]] Camera& camera() { return builtins_.camera(); }
  [[nodiscard]] const Camera& camera() const { return builtins_.camera(); }
  [[nodiscard]] bool reads_camera(std::span<const Pass> passes) const;
  [[nodiscard]] const PassTimer::Milliseconds& pass_times() const { return timer_.latest(); }

 private:
  void restart(const Recording& recording, SceneVersion& version);
  void set_up_frame(const Recording& recording, const FrameInput& input, SceneVersion& version);
  void fit_resources(const Recording& recording, SceneVersion& version);
  void prepare_replay(const Recording& recording, SceneVersion& version);
  Result<void> record_passes(const Recording& recording, SceneVersion& version);
  Result<void> record_if_due(const FrameContext& context, std::span<const Pass> passes, Pass& pass);

  const gpu::Vulkan& vk_;
  bool for_probing_;
  VkExtent2D size_{};
  std::uint32_t frames_drawn_ = 0;
  BuiltinUniforms builtins_;

  gpu::Retirement retired_;
  DescriptorArena descriptors_{vk_};
  Resources resources_;
  std::optional<Reservation> reserved_;
  /// Keeps the meshes and textures of the frames in flight alive.
  std::shared_ptr<const LoadedScene> in_use_;
  bool stale_ = false;
  /// It waits for a version that can be drawn.
  bool wants_restart_ = false;

  Rewind rewind_;
  Reruns reruns_;
  /// The image in which the probe has painted a value, which is shown in place of the picture. Mostly empty.
  std::string painted_;
  PassTimer timer_;
};

}  // namespace kiln::scene
