#include "engine/app/offscreen.hpp"

#include "engine/app/picture_capture.hpp"

namespace kiln::app {

Result<void> Offscreen::draw(const scene::FrameInput& input) {
  KILN_TRY(const gpu::Frame frame, frames_->begin());
  runtime_.begin_frame(frame.cmd, frame.number, frame.completed);
  KILN_CHECK(scene_.record(frame, input));
  size_ = input.size;
  return frames_->submit();
}

Result<void> Offscreen::idle() {
  KILN_TRY(const gpu::Frame frame, frames_->begin());
  runtime_.begin_frame(frame.cmd, frame.number, frame.completed);
  return submit_and_wait();
}

Result<Picture> Offscreen::read() {
  KILN_TRY(const gpu::Frame frame, frames_->begin());
  PictureCapture capture;
  KILN_CHECK(capture.record(vk_, frame.cmd, scene_, size_));
  KILN_CHECK(submit_and_wait());
  return capture.picture();
}

Result<scene::ImageCopy> Offscreen::read(scene::SceneImage& image) {
  KILN_TRY(const gpu::Frame frame, frames_->begin());
  scene::ImageCopy copy;
  KILN_CHECK(scene::copy_image(vk_, frame.cmd, image, copy));
  KILN_CHECK(submit_and_wait());
  return copy;
}

Result<scene::BufferCopy> Offscreen::read(scene::StorageBuffer& buffer) {
  KILN_TRY(const gpu::Frame frame, frames_->begin());
  KILN_TRY(scene::BufferCopy copy, scene::copy_buffer(vk_, frame.cmd, buffer));
  KILN_CHECK(submit_and_wait());
  return copy;
}

Result<void> Offscreen::submit_and_wait() {
  KILN_CHECK(frames_->submit());
  return frames_->finish();
}

}  // namespace kiln::app
