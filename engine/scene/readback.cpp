#include "engine/scene/readback.hpp"

#include <bit>
#include <cstring>

namespace kiln::scene {
namespace {

std::size_t copied_texel_bytes(const Format& format) { return format.is_depth() ? 4 : 16; }

Result<gpu::Buffer> readback_buffer(const gpu::Vulkan& vk, VkDeviceSize bytes) {
  return gpu::create_buffer(vk, bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                            gpu::Memory::readback);
}

VkFormat widest_format(BaseType texel) {
  if (texel == BaseType::floating) return VK_FORMAT_R32G32B32A32_SFLOAT;
  return texel == BaseType::signed_integer ? VK_FORMAT_R32G32B32A32_SINT : VK_FORMAT_R32G32B32A32_UINT;
}

}  // namespace

std::array<double, 4> ImageCopy::at(std::uint32_t x, std::uint32_t y) const {
  const std::size_t bytes = copied_texel_bytes(*format);
  std::array<std::uint32_t, 4> words{0, 0, 0, std::bit_cast<std::uint32_t>(1.0F)};
  std::memcpy(words.data(), &texels.bytes[(std::size_t{y} * width + x) * bytes], bytes);
  const BaseType type = format->texel();
  std::array<double, 4> texel{};
  for (std::size_t channel = 0; channel < texel.size(); ++channel) {
    texel[channel] = words[channel];
    if (type == BaseType::floating) texel[channel] = std::bit_cast<float>(words[channel]);
    if (type == BaseType::signed_integer) texel[channel] = static_cast<std::int32_t>(words[channel]);
  }
  return texel;
}

Result<void> copy_image(const gpu::Vulkan& vk, VkCommandBuffer cmd, Image& image, ImageCopy& copy) {
  Surface& surface = image.current();
  gpu::ImageDesc desc = surface.image.desc;
  const Format& format = *image.shape().format;
  const std::uint32_t height = desc.extent.height * desc.extent.depth * desc.layers;
  const gpu::ImageDesc& old = copy.widened.desc;
  if (copy.format != &format || copy.width != desc.extent.width || copy.height != height ||
      (!format.is_depth() && (old.view != desc.view || old.extent.height != desc.extent.height))) {
    copy = {desc.extent.width, height};
    KILN_TRY(copy.texels, readback_buffer(vk, copied_texel_bytes(format) * copy.width * copy.height));
    desc.format = widest_format(format.texel());
    desc.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    desc.levels = 1;
    if (!format.is_depth()) {
      KILN_TRY(copy.widened, gpu::create_image(vk, desc));
    }
    copy.format = &format;
  }
  if (format.is_depth()) {
    Barriers barriers;
    barriers.image(surface.history, surface.image, gpu::transfer_read);
    barriers.record(vk, cmd);
    gpu::copy_to_buffer(vk, cmd, surface.image, copy.texels);
  } else {
    gpu::image_barrier(vk, cmd, *copy.widened.handle, {}, gpu::transfer_write);
    image.blit_to(vk, cmd, *copy.widened.handle);
    gpu::image_barrier(vk, cmd, *copy.widened.handle, gpu::transfer_write, gpu::transfer_read);
    gpu::copy_to_buffer(vk, cmd, copy.widened, copy.texels);
  }
  // The inspector shows a copy through a shader.
  gpu::memory_barrier(vk, cmd, gpu::transfer_write,
                      {gpu::host_read.stages | gpu::fragment_sampling.stages,
                       gpu::host_read.access | gpu::fragment_sampling.access});
  return {};
}

void copy_range(const gpu::Vulkan& vk, VkCommandBuffer cmd, StorageBuffer& buffer, const VkBufferCopy& region,
                const gpu::Buffer& to) {
  Barriers barriers;
  barriers.buffer(buffer.history, gpu::transfer_read);
  barriers.record(vk, cmd);
  vk.CmdCopyBuffer(cmd, *buffer.memory->handle, *to.handle, 1, &region);
  gpu::memory_barrier(vk, cmd, gpu::transfer_write, gpu::host_read);
}

Result<BufferCopy> copy_buffer(const gpu::Vulkan& vk, VkCommandBuffer cmd, StorageBuffer& buffer) {
  BufferCopy copy{buffer.layout};
  KILN_TRY(copy.contents, readback_buffer(vk, buffer.memory->size));
  copy_range(vk, cmd, buffer, {.size = buffer.memory->size}, copy.contents);
  return copy;
}

}  // namespace kiln::scene
