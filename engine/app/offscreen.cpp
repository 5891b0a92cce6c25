#include "engine/app/offscreen.hpp"

#include "engine/gpu/commands.hpp"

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
  KILN_TRY(const gpu::Image image, gpu::create_image(vk_, {.extent = {size_.width, size_.height, 1},
                                                           .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT}));
  KILN_TRY(const gpu::Buffer buffer,
           gpu::create_buffer(vk_, VkDeviceSize{4} * size_.width * size_.height,
                              VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  KILN_TRY(const gpu::Frame frame, frames_->begin());
  gpu::image_barrier(vk_, frame.cmd, *image.handle, {}, gpu::transfer_write);
  scene_.blit_picture(frame.cmd, *image.handle);
  gpu::image_barrier(vk_, frame.cmd, *image.handle, gpu::transfer_write, gpu::transfer_read);
  gpu::copy_to_buffer(vk_, frame.cmd, image, buffer);
  gpu::memory_barrier(vk_, frame.cmd, gpu::transfer_write, gpu::host_read);
  KILN_CHECK(submit_and_wait());
  const auto* pixels = reinterpret_cast<const std::uint8_t*>(buffer.bytes.data());
  return Picture{size_.width, size_.height, {pixels, pixels + buffer.bytes.size()}};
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
