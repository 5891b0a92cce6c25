#pragma once

#include "engine/app/offscreen.hpp"
#include "engine/app/session.hpp"

namespace kiln::app {

struct TakeDesc {
  AppDesc app;
  RenderOptions clock;
  /// Held from the first frame on.
  scene::Pointer pointer;
  std::bitset<256> keys;
  /// Draws the picture in floats, unless the scene or its shaders give it a format.
  bool precise = false;
  /// As SceneDesc::adjust. It may be empty.
  std::function<void(scene::Description&)> adjust;
  /// Keeps source lines, and lets the last frame be drawn again.
  bool for_probing = false;
};

/// One run of a scene with no window, on a fixed clock. Any error in the scene ends it.
class Take {
 public:
  /// Waits for the pipelines.
  [[nodiscard]] static Result<Take> open(const Device& device, TakeDesc desc);

  [[nodiscard]] Result<void> draw_next();
  /// Up to the clock's number of frames.
  [[nodiscard]] Result<void> draw_rest();
  /// The last frame, from the state that it started from.
  [[nodiscard]] Result<void> draw_again();

  [[nodiscard]] Session& session() { return *session_; }
  [[nodiscard]] Offscreen& offscreen() { return offscreen_; }

 private:
  Take(TakeDesc desc, std::unique_ptr<Session> session, Offscreen offscreen)
      : desc_(std::move(desc)), session_(std::move(session)), offscreen_(std::move(offscreen)) {}

  Result<void> draw(std::uint32_t frame, scene::Replay replay);

  TakeDesc desc_;
  std::unique_ptr<Session> session_;
  Offscreen offscreen_;
  std::uint32_t drawn_ = 0;
};

/// For TakeDesc::adjust: makes it an error that no pass writes the picture.
void require_picture(scene::Description& scene);

/// Hands a take to `use`, on a device of its own.
[[nodiscard]] Result<void> with_take(const TakeDesc& desc, const std::function<Result<void>(Take&)>& use);

}  // namespace kiln::app
