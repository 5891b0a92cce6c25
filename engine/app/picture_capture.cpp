#include "engine/app/picture_capture.hpp"

#include "engine/gpu/commands.hpp"

namespace kiln::app {

Result<void> PictureCapture::record(const gpu::Vulkan& vk, VkCommandBuffer cmd, scene::Scene& scene,
                                    VkExtent2D size) {
  if (pixels_.size == 0 || image_.desc.extent.width != size.width ||
      image_.desc.extent.height != size.height) {
    pixels_ = {};
    KILN_TRY(image_, gpu::create_image(
                         vk, {.extent = {size.width, size.height, 1},
                              .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}));
    KILN_TRY(pixels_, gpu::create_buffer(vk, VkDeviceSize{4} * size.width * size.height,
                                         VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  }
  gpu::image_barrier(vk, cmd, *image_.handle, {}, gpu::transfer_write);
  scene.blit_picture(cmd, *image_.handle);
  gpu::image_barrier(vk, cmd, *image_.handle, gpu::transfer_write, gpu::transfer_read);
  gpu::copy_to_buffer(vk, cmd, image_, pixels_);
  gpu::memory_barrier(vk, cmd, gpu::transfer_write, gpu::host_read);
  return {};
}

Picture PictureCapture::picture() const {
  const auto* first = reinterpret_cast<const std::uint8_t*>(pixels_.bytes.data());
  return {image_.desc.extent.width, image_.desc.extent.height, {first, first + pixels_.bytes.size()}};
}

}  // namespace kiln::app
