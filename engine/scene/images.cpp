#include "engine/scene/images.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

namespace kiln::scene {
namespace {

constexpr std::uint64_t max_image_bytes = std::uint64_t{1} << 31;
constexpr VkFormatFeatureFlags blitting = VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;

Result<std::shared_ptr<Surface>> create_surface(const gpu::Vulkan& vk, const ImageRequest& request) {
  const auto [width, height, depth] = request.size;
  const bool cube = request.is_cube();
  const bool mipmaps =
      request.mipmaps && !request.format->is_depth() && supports(vk, *request.format, blitting);
  const auto full_chain = static_cast<std::uint32_t>(std::bit_width(std::ranges::max(request.size)));
  const std::uint32_t given_levels = request.texture ? request.texture->levels : 1;
  const gpu::ImageDesc desc{
      .format = to_vulkan(*request.format),
      .extent = {width, height, depth},
      .usage = request.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
      .view = request.view,
      .aspect = request.format->is_depth() ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
      .levels = mipmaps && given_levels == 1 ? full_chain : given_levels,
      .layers = request.vulkan_layers()};
  auto surface = std::make_shared<Surface>();
  KILN_TRY(surface->image, gpu::create_image(vk, desc));
  const auto view_of = [&](VkImageViewType type, std::uint32_t first_layer, std::uint32_t layers) {
    return vk.create(vk.CreateImageView, vk.DestroyImageView,
                     {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                      .image = *surface->image.handle,
                      .viewType = type,
                      .format = desc.format,
                      .subresourceRange = {desc.aspect, 0, 1, first_layer, layers}});
  };
  if (desc.levels > 1 && request.usage != 0) {
    KILN_TRY(surface->level_view, view_of(desc.view, 0, desc.layers));
  }
  const bool has_drawn_faces = cube && (request.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
  for (std::uint32_t face = 0; has_drawn_faces && face < desc.layers; ++face) {
    KILN_TRY(surface->face_views.emplace_back(), view_of(VK_IMAGE_VIEW_TYPE_2D, face, 1));
  }
  return surface;
}

VkExtent3D extent_of(const gpu::ImageDesc& desc, std::uint32_t level) {
  const auto side = [&](std::uint32_t full) { return std::max(full >> level, 1U); };
  return {side(desc.extent.width), side(desc.extent.height), side(desc.extent.depth)};
}

VkOffset3D far_corner(const gpu::ImageDesc& desc, std::uint32_t level) {
  return std::bit_cast<VkOffset3D>(extent_of(desc, level));
}

VkImageBlit whole_blit(const gpu::ImageDesc& from, const gpu::ImageDesc& to, bool flip,
                       std::uint32_t from_level = 0, std::uint32_t to_level = 0) {
  VkImageBlit region{.srcSubresource = {from.aspect, from_level, 0, from.layers},
                     .srcOffsets = {{}, far_corner(from, from_level)},
                     .dstSubresource = {to.aspect, to_level, 0, to.layers},
                     .dstOffsets = {{}, far_corner(to, to_level)}};
  if (flip) std::swap(region.srcOffsets[0].y, region.srcOffsets[1].y);
  return region;
}

void blit(const gpu::Vulkan& vk, VkCommandBuffer cmd, VkImage from, VkImage to, const VkImageBlit& region,
          VkFilter filter = VK_FILTER_NEAREST) {
  vk.CmdBlitImage(cmd, from, gpu::transfer_read.layout, to, gpu::transfer_write.layout, 1, &region, filter);
}

/// `flip_rows` is for formats that the device cannot blit.
enum class Transfer : std::uint8_t { copy, scale, flip, flip_rows };

void transfer_level(const Recording& recording, const gpu::Image& from, const gpu::Image& to, Transfer how,
                    std::uint32_t level) {
  const VkImageBlit region = whole_blit(from.desc, to.desc, how == Transfer::flip, level, level);
  if (how == Transfer::scale || how == Transfer::flip)
    return blit(recording.vk, recording.cmd, *from.handle, *to.handle, region);
  const VkExtent3D source = extent_of(from.desc, level);
  const VkExtent3D target = extent_of(to.desc, level);
  VkImageCopy copy{
      .srcSubresource = region.srcSubresource,
      .dstSubresource = region.dstSubresource,
      .extent = {std::min(source.width, target.width), std::min(source.height, target.height), target.depth}};
  std::vector<VkImageCopy> copies;
  if (how == Transfer::copy) copies.push_back(copy);
  if (how == Transfer::flip_rows) {
    const auto rows = static_cast<std::int32_t>(std::exchange(copy.extent.height, 1));
    for (; copy.srcOffset.y < rows; ++copy.srcOffset.y) {
      copy.dstOffset.y = rows - 1 - copy.srcOffset.y;
      copies.push_back(copy);
    }
  }
  recording.vk.CmdCopyImage(recording.cmd, *from.handle, gpu::transfer_read.layout, *to.handle,
                            gpu::transfer_write.layout, gpu::count(copies), copies.data());
}

void transfer(const Recording& recording, Surface& from, Surface& to, Transfer how) {
  from.prepare(recording.vk, recording.cmd, gpu::transfer_read);
  to.prepare(recording.vk, recording.cmd, gpu::transfer_write);
  to.stale_mipmaps = true;
  to.has_given_mipmaps = from.has_given_mipmaps && from.image.desc.levels == to.image.desc.levels;
  for (std::uint32_t level = 0; level < (to.has_given_mipmaps ? to.image.desc.levels : 1); ++level)
    transfer_level(recording, from.image, to.image, how, level);
}

void copy_texture(const Recording& recording, const Asset& texture, const gpu::Image& image) {
  std::vector<VkBufferImageCopy> regions;
  VkDeviceSize offset = 0;
  for (std::uint32_t level = 0; level < std::min(texture.levels, image.desc.levels); ++level) {
    const VkExtent3D extent = extent_of(image.desc, level);
    regions.push_back({.bufferOffset = offset,
                       .imageSubresource = {image.desc.aspect, level, 0, image.desc.layers},
                       .imageExtent = extent});
    offset += VkDeviceSize{format_named(texture.format).texel_bytes} * extent.width * extent.height *
              extent.depth * image.desc.layers;
  }
  recording.vk.CmdCopyBufferToImage(recording.cmd, *texture.data.handle, *image.handle,
                                    gpu::transfer_write.layout, gpu::count(regions), regions.data());
}

void initialize(const Recording& recording, Surface& surface, const Asset* texture) {
  const gpu::Image& image = surface.image;
  surface.prepare(recording.vk, recording.cmd, gpu::transfer_write);
  const VkImageSubresourceRange range{image.desc.aspect, 0, 1, 0, image.desc.layers};
  if (texture != nullptr) {
    copy_texture(recording, *texture, image);
    surface.has_given_mipmaps = texture->levels > 1;
  } else if (image.desc.aspect == VK_IMAGE_ASPECT_DEPTH_BIT) {
    const VkClearDepthStencilValue farthest{1, 0};
    recording.vk.CmdClearDepthStencilImage(recording.cmd, *image.handle, gpu::transfer_write.layout,
                                           &farthest, 1, &range);
  } else {
    const VkClearColorValue zero{};
    recording.vk.CmdClearColorImage(recording.cmd, *image.handle, gpu::transfer_write.layout, &zero, 1,
                                    &range);
  }
}

}  // namespace

Result<void> check_size(const ImageRequest& request) {
  const auto [width, height, depth] = request.size;
  if (request.bytes() > max_image_bytes) {
    return fail(codes::picture_size, fmt::format("{} of {}x{}{} in {} is over the limit of {} GiB",
                                                 request.is_cube() ? "a cube" : "an image", width, height,
                                                 depth > 1 ? fmt::format("x{}", depth) : "",
                                                 request.format->name, max_image_bytes >> 30));
  }
  return {};
}

Result<SceneImage::Memory> SceneImage::allocate(const gpu::Vulkan& vk, const ImageRequest& request) const {
  Memory memory;
  if (request == shape_) return memory;
  KILN_TRY(memory.current, create_surface(vk, request));
  // It has been forked, and so is likely to be again.
  if (old_) {
    KILN_TRY(memory.old, create_surface(vk, request));
  }
  return memory;
}

void SceneImage::reshape(const Recording& recording, const ImageRequest& request, Memory memory) {
  if (request == shape_) return;
  Surface& surface = *memory.current;
  const Format& format = *request.format;
  const bool can_blit = supports(recording.vk, format, blitting);
  const bool related = current_ && request.view == shape_.view && request.texture == shape_.texture &&
                       format.texel() == shape_.format->texel() &&
                       format.is_depth() == shape_.format->is_depth();
  if (related && request.format == shape_.format && request.size == shape_.size) {
    transfer(recording, *current_, surface, Transfer::copy);
  } else if (related && request.format == shape_.format && upside_down_) {
    initialize(recording, surface, nullptr);
    transfer(recording, *current_, surface, Transfer::copy);
  } else if (related && can_blit && can_blit_) {
    transfer(recording, *current_, surface, Transfer::scale);
  } else {
    initialize(recording, surface, request.texture.get());
    upside_down_ = false;
    last_reset_ = recording.frame;
  }
  retire(recording);
  current_ = std::move(memory.current);
  old_ = std::move(memory.old);
  shape_ = request;
  can_blit_ = can_blit;
  can_filter_ = supports(recording.vk, format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
}

void SceneImage::reset(const Recording& recording) {
  // A texture that no pass has drawn on may be large, and is as it was.
  if (shape_.texture && written_ < 0) return;
  initialize(recording, *current_, shape_.texture.get());
  current_->stale_mipmaps = true;
  upside_down_ = false;
  last_reset_ = recording.frame;
  written_ = -1;
}

void SceneImage::retire(const Recording& recording) {
  recording.retire(std::move(current_));
  recording.retire(std::move(old_));
  recording.retire(std::move(shape_.texture));
}

Result<void> SceneImage::orient(const Recording& recording, bool upside_down) {
  if (upside_down == upside_down_ || shape_.view != VK_IMAGE_VIEW_TYPE_2D || shape_.keeps_rows) return {};
  KILN_CHECK(fork(recording, false));
  transfer(recording, *old_, *current_, can_blit_ ? Transfer::flip : Transfer::flip_rows);
  upside_down_ = upside_down;
  return {};
}

void SceneImage::refresh_mipmaps(const gpu::Vulkan& vk, VkCommandBuffer cmd) {
  Surface& surface = *current_;
  const gpu::ImageDesc& desc = surface.image.desc;
  if (desc.levels == 1 || surface.has_given_mipmaps || !std::exchange(surface.stale_mipmaps, false)) return;
  surface.prepare(vk, cmd, gpu::transfer_write);
  VkImage handle = *surface.image.handle;
  for (std::uint32_t level = 0; level < desc.levels; ++level) {
    if (level > 0) {
      blit(vk, cmd, handle, handle, whole_blit(desc, desc, false, level - 1, level),
           can_filter_ ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
    }
    VkImageMemoryBarrier2 finished =
        gpu::whole_image_barrier(handle, gpu::transfer_write, gpu::transfer_read, desc.aspect);
    finished.subresourceRange.baseMipLevel = level;
    finished.subresourceRange.levelCount = 1;
    gpu::barriers(vk, cmd, {}, {&finished, 1});
  }
  surface.history = {{gpu::transfer_write.stages, gpu::transfer_write.access, gpu::transfer_read.layout}};
}

Result<void> SceneImage::fork(const Recording& recording, bool keep) {
  if (!old_) {
    KILN_TRY(old_, create_surface(recording.vk, shape_));
  }
  std::swap(current_, old_);
  if (keep) transfer(recording, *old_, *current_, Transfer::copy);
  return {};
}

void SceneImage::copy_from(const Recording& recording, SceneImage& source) {
  transfer(recording, *source.current_, *current_, Transfer::copy);
  upside_down_ = source.upside_down_;
}

void SceneImage::upload(const Recording& recording, const VkDescriptorBufferInfo& texels) {
  const gpu::Image& image = current_->image;
  current_->prepare(recording.vk, recording.cmd, gpu::transfer_write);
  current_->stale_mipmaps = true;
  const VkBufferImageCopy region{.bufferOffset = texels.offset,
                                 .imageSubresource = {image.desc.aspect, 0, 0, 1},
                                 .imageExtent = image.desc.extent};
  recording.vk.CmdCopyBufferToImage(recording.cmd, texels.buffer, *image.handle, gpu::transfer_write.layout,
                                    1, &region);
}

void SceneImage::note_write(std::int64_t frame, bool upside_down) {
  written_ = frame;
  upside_down_ = upside_down && shape_.view == VK_IMAGE_VIEW_TYPE_2D;
  current_->stale_mipmaps = true;
  current_->has_given_mipmaps &= !can_blit_;
}

void SceneImage::blit_to(const gpu::Vulkan& vk, VkCommandBuffer cmd, VkImage destination) {
  const gpu::Image& image = current_->image;
  current_->prepare(vk, cmd, gpu::transfer_read);
  blit(vk, cmd, *image.handle, destination, whole_blit(image.desc, image.desc, upside_down_));
}

void SceneImage::stretch_to(const gpu::Vulkan& vk, VkCommandBuffer cmd, VkImage destination,
                            VkExtent2D size) {
  current_->prepare(vk, cmd, gpu::transfer_read);
  blit(vk, cmd, *current_->image.handle, destination,
       whole_blit(current_->image.desc, {.extent = {size.width, size.height, 1}}, upside_down_));
}

}  // namespace kiln::scene
