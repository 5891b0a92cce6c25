// Screenshots and clips of the frames that `kiln live` draws.
#pragma once

#include "engine/app/clip_recorder.hpp"
#include "engine/app/picture_capture.hpp"

namespace kiln::app {

class Captures {
 public:
  /// Gets each file once it is written, or why it is not.
  using Listener = std::function<void(const Result<std::filesystem::path>&)>;

  /// The files are named after `input`.
  Captures(std::filesystem::path input, Listener listener)
      : input_(std::move(input)), listener_(std::move(listener)) {}
  /// A clip that is being recorded is finished first.
  ~Captures();

  void ask_for_screenshot() { wants_screenshot_ = true; }
  /// From this frame on. `size` must stay the picture's until the clip is stopped.
  void start_clip(std::string_view extension, VkExtent2D size);
  void stop_clip() { clip_->stop(); }
  /// Null unless one is being recorded, or has been stopped and is still being written.
  [[nodiscard]] const ClipRecorder* clip() const { return clip_.get(); }
  [[nodiscard]] bool is_recording() const { return clip_ && !clip_->is_stopped(); }

  /// Call it in each frame, after the scene has been recorded from `input`.
  void record(const gpu::Vulkan& vk, VkCommandBuffer cmd, scene::Scene& scene,
              const scene::FrameInput& input);
  /// Whether that copied the picture. If so, call `deliver` once the frame has completed.
  [[nodiscard]] bool has_copy() const { return wants_screenshot_ || wants_clip_frame_; }
  void deliver();

 private:
  void finish_clip();

  std::filesystem::path input_;
  Listener listener_;
  PictureCapture copy_;
  std::unique_ptr<ClipRecorder> clip_;
  bool wants_screenshot_ = false;
  bool wants_clip_frame_ = false;
};

}  // namespace kiln::app
