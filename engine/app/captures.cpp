#include "engine/app/captures.hpp"

#include "engine/app/screenshot.hpp"

namespace kiln::app {

Captures::~Captures() {
  if (clip_) finish_clip();
}

void Captures::start_clip(std::string_view extension, VkExtent2D size) {
  auto started = ClipRecorder::start(free_capture_name(input_, extension), size.width, size.height);
  if (!started) return listener_(errors_of(started));
  clip_ = std::move(*started);
}

void Captures::finish_clip() {
  const std::unique_ptr<ClipRecorder> clip = std::move(clip_);
  listener_(clip->finish().map([&] { return clip->file(); }));
}

void Captures::record(const gpu::Vulkan& vk, VkCommandBuffer cmd, scene::Scene& scene,
                      const scene::FrameInput& input) {
  if (clip_ && clip_->is_done()) finish_clip();
  // A paused scene draws one frame again and again, which a clip shows once.
  wants_clip_frame_ = is_recording() && (input.replay < scene::Replay::exactly || clip_->seconds() == 0);
  if (wants_screenshot_ && scene.shown_image() == nullptr) {
    wants_screenshot_ = false;
    listener_(fail(codes::scene_no_picture, "there is no picture to save yet"));
  }
  if (!has_copy()) return;
  if (const Result<void> copied = copy_.record(vk, cmd, scene, input.size); !copied) {
    wants_screenshot_ = wants_clip_frame_ = false;
    if (clip_) stop_clip();
    listener_(tl::unexpected(copied.error()));
  }
}

void Captures::deliver() {
  if (std::exchange(wants_screenshot_, false)) listener_(write_screenshot(input_, copy_.picture()));
  if (std::exchange(wants_clip_frame_, false)) clip_->add(copy_.picture());
}

}  // namespace kiln::app
