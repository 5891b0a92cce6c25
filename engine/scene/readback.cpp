#include "engine/scene/readback.hpp"

#include <algorithm>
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

/// Readies the copy for the texels of an image of that shape.
Result<void> fit_copy(const gpu::Vulkan& vk, const Format& format, gpu::ImageDesc shape, ImageCopy& copy) {
  const std::uint32_t height = shape.extent.height * shape.extent.depth * shape.layers;
  const gpu::ImageDesc& old = copy.widened.desc;
  if (copy.format == &format && copy.width == shape.extent.width && copy.height == height &&
      (format.is_depth() || (old.view == shape.view && old.extent.height == shape.extent.height)))
    return {};
  copy = {shape.extent.width, height};
  KILN_TRY(copy.texels, readback_buffer(vk, copied_texel_bytes(format) * copy.width * copy.height));
  shape.format = widest_format(format.texel());
  shape.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  shape.levels = 1;
  if (!format.is_depth()) {
    KILN_TRY(copy.widened, gpu::create_image(vk, shape));
  }
  copy.format = &format;
  return {};
}

/// `blit` fills the widened image.
template <class Blit>
void copy_widened(const gpu::Vulkan& vk, VkCommandBuffer cmd, ImageCopy& copy, const Blit& blit) {
  gpu::image_barrier(vk, cmd, *copy.widened.handle, {}, gpu::transfer_write);
  blit();
  gpu::image_barrier(vk, cmd, *copy.widened.handle, gpu::transfer_write, gpu::transfer_read);
  gpu::copy_to_buffer(vk, cmd, copy.widened, copy.texels);
}

/// Scales the window of the image to `size`, and puts that at the start of `row` in the copy.
VkImageBlit window_blit(SceneImage& image, const ImageWindow& window, std::uint32_t row, VkExtent2D size) {
  const gpu::ImageDesc& desc = image.current().image.desc;
  const bool is_volume = desc.extent.depth > 1;
  const auto offset = [](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    return VkOffset3D{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y),
                      static_cast<std::int32_t>(z)};
  };
  const std::uint32_t height = std::max(desc.extent.height >> window.level, 1U);
  const auto corner = [&](std::uint32_t far) {
    const std::uint32_t y = window.start[1] + far * window.size[1];
    return offset(window.start[0] + far * window.size[0], image.is_upside_down() ? height - y : y,
                  (is_volume ? window.layer : 0) + far);
  };
  return {.srcSubresource = {desc.aspect, window.level, is_volume ? 0 : window.layer, 1},
          .srcOffsets = {corner(0), corner(1)},
          .dstSubresource = {desc.aspect, 0, 0, 1},
          .dstOffsets = {offset(0, row, 0), offset(size.width, row + size.height, 1)}};
}

/// Devices need not blit depth, so it is copied a row at a time.
std::vector<VkBufferImageCopy> depth_rows(SceneImage& image, const ImageWindow& window,
                                          const ImageCopy& copy) {
  std::vector<VkBufferImageCopy> rows;
  const auto add = [&](std::uint32_t x, std::uint32_t y, std::uint32_t width) {
    if (image.is_upside_down()) y = image.shape().size[1] - 1 - y;
    rows.push_back({.bufferOffset = rows.size() * copy.width * copied_texel_bytes(*copy.format),
                    .imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, window.layer, 1},
                    .imageOffset = {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), 0},
                    .imageExtent = {width, 1, 1}});
  };
  const std::uint32_t count = copy.height - 1;
  for (std::uint32_t row = 0; row < count; ++row)
    add(window.start[0], window.start[1] + (2 * row + 1) * window.size[1] / (2 * count), copy.width);
  add(window.pointer[0], window.pointer[1], 1);
  return rows;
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

Result<void> copy_image(const gpu::Vulkan& vk, VkCommandBuffer cmd, SceneImage& image, ImageCopy& copy) {
  Surface& surface = image.current();
  KILN_CHECK(fit_copy(vk, *image.shape().format, surface.image.desc, copy));
  if (copy.format->is_depth()) {
    surface.prepare(vk, cmd, gpu::transfer_read);
    gpu::copy_to_buffer(vk, cmd, surface.image, copy.texels);
  } else {
    copy_widened(vk, cmd, copy, [&] { image.blit_to(vk, cmd, *copy.widened.handle); });
  }
  gpu::memory_barrier(vk, cmd, gpu::transfer_write, gpu::host_read);
  return {};
}

Result<void> sample_image(const gpu::Vulkan& vk, VkCommandBuffer cmd, SceneImage& image,
                          const ImageWindow& window, ImageCopy& copy) {
  const Format& format = *image.shape().format;
  const VkExtent2D size{format.is_depth() ? window.size[0] : std::min(window.size[0], max_sample_side),
                        std::min(window.size[1], max_sample_side)};
  KILN_CHECK(fit_copy(vk, format, {.extent = {size.width, size.height + 1, 1}}, copy));
  if (window.level > 0) image.refresh_mipmaps(vk, cmd);
  image.current().prepare(vk, cmd, gpu::transfer_read);
  VkImage source = *image.current().image.handle;
  if (format.is_depth()) {
    const std::vector<VkBufferImageCopy> rows = depth_rows(image, window, copy);
    vk.CmdCopyImageToBuffer(cmd, source, gpu::transfer_read.layout, *copy.texels.handle, gpu::count(rows),
                            rows.data());
  } else {
    const std::array blits{
        window_blit(image, window, 0, size),
        window_blit(image, {window.pointer, {1, 1}, window.layer, {}, window.level}, size.height, {1, 1})};
    copy_widened(vk, cmd, copy, [&] {
      vk.CmdBlitImage(cmd, source, gpu::transfer_read.layout, *copy.widened.handle,
                      gpu::transfer_write.layout, gpu::count(blits), blits.data(), VK_FILTER_NEAREST);
    });
  }
  gpu::memory_barrier(vk, cmd, gpu::transfer_write,
                      {gpu::host_read.stages | gpu::fragment_sampling.stages,
                       gpu::host_read.access | gpu::fragment_sampling.access});
  return {};
}

void read_range(const gpu::Vulkan& vk, VkCommandBuffer cmd, StorageBuffer& buffer, VkDeviceSize offset,
                VkDeviceSize size, const gpu::Buffer& to) {
  Barriers().buffer(buffer.history, gpu::transfer_read).record(vk, cmd);
  const VkBufferCopy region{.srcOffset = offset, .size = size};
  vk.CmdCopyBuffer(cmd, *buffer.memory->handle, *to.handle, 1, &region);
  gpu::memory_barrier(vk, cmd, gpu::transfer_write, gpu::host_read);
}

Result<BufferCopy> copy_buffer(const gpu::Vulkan& vk, VkCommandBuffer cmd, StorageBuffer& buffer) {
  BufferCopy copy{buffer.layout};
  KILN_TRY(copy.contents, readback_buffer(vk, buffer.memory->size));
  read_range(vk, cmd, buffer, 0, buffer.memory->size, copy.contents);
  return copy;
}

}  // namespace kiln::scene
