#pragma once

#include "engine/app/offscreen.hpp"
#include "engine/app/session.hpp"

namespace kiln::app {

struct OfflineRunDesc {
  AppDesc app;
  RenderOptions clock;
  /// Held from the first frame on.
  scene::Pointer pointer;
  std::bitset<256> keys;
  /// Draws the picture in floats, unless the scene or its shaders give it a format.
  bool precise = false;
  /// As SceneDesc::adjust. It may be empty.
  std::function<void(project::Description&)> adjust;
  /// As SceneDesc::project.
  std::shared_ptr<const project::Project> project;
  /// Keeps source lines, and leaves the last frame for `draw_again` to draw.
  bool for_probing = false;
};

/// One run of a scene with no window, on a fixed clock. Any error in the scene ends it.
class OfflineRun {
 public:
  /// Waits for the pipelines.
  [[nodiscard]] static Result<OfflineRun> open(const Device& device, OfflineRunDesc desc);

  /// The first call draws the frames of warming up too.
  [[nodiscard]] Result<void> draw_next();
  /// Up to the clock's last frame.
  [[nodiscard]] Result<void> draw_rest();
  /// The last frame, from the state that it started from.
  [[nodiscard]] Result<void> draw_again();

  [[nodiscard]] Runtime& runtime() { return session_->runtime(); }
  [[nodiscard]] scene::Scene& scene() { return session_->scene(); }
  [[nodiscard]] Offscreen& offscreen() { return offscreen_; }

 private:
  OfflineRun(OfflineRunDesc desc, std::unique_ptr<Session> session, std::unique_ptr<Frames> frames)
      : desc_(std::move(desc)),
        session_(std::move(session)),
        offscreen_(session_->device().vk(), runtime(), scene(), std::move(frames)) {}

  [[nodiscard]] std::uint64_t all_frames() const {
    return std::uint64_t{desc_.clock.warm_up} + desc_.clock.frames;
  }
  Result<void> draw(std::uint64_t frame, scene::Replay replay);

  OfflineRunDesc desc_;
  std::unique_ptr<Session> session_;
  Offscreen offscreen_;
  std::uint64_t drawn_ = 0;
};

/// Hands a run to `use`, on a device of its own.
[[nodiscard]] Result<void> with_offline_run(const OfflineRunDesc& desc,
                                            const std::function<Result<void>(OfflineRun&)>& use);

}  // namespace kiln::app
