#include "engine/app/scene_views.hpp"

#include <algorithm>
#include <cmath>

#include "engine/scene/resources.hpp"

namespace kiln::app {
namespace {

/// On each side of what is asked for, so that scrolling need not wait.
constexpr std::uint64_t excerpt_margin = 128 << 10;

Texels::Kind kind_of(const scene::Format& format) {
  if (format.texel() == BaseType::floating) return Texels::Kind::floating;
  return format.texel() == BaseType::signed_integer ? Texels::Kind::signed_integer
                                                    : Texels::Kind::unsigned_integer;
}

}  // namespace

InspectorHost SceneViews::describe(const gpu::Frame& frame) {
  frame_ = frame;
  InspectorHost host{.show_image = std::bind_front(&SceneViews::show_image, this),
                     .read_buffer = std::bind_front(&SceneViews::read_buffer, this)};
  scene::Resources& resources = scene_.resources();
  for (const scene::Pass& pass : scene_.passes()) {
    InspectorHost::Pass& shown = host.passes.emplace_back(InspectorHost::Pass{pass.pipeline->handle()});
    if (const auto time = scene_.pass_times().find(pass.spec->name); time != scene_.pass_times().end())
      shown.gpu_milliseconds = time->second;
    if (!pass.plan || pass.plan->written_images.empty()) continue;
    if (const auto image = resources.images().find(pass.plan->written_images[0]);
        image != resources.images().end())
      shown.size = {image->second.shape().size[0], image->second.shape().size[1]};
  }
  for (auto& [name, image] : resources.images()) {
    if (name.starts_with('/') || image.shape().format == nullptr) continue;
    const gpu::ImageDesc& desc = image.current().image.desc;
    host.images.push_back({name,
                           std::string(image.shape().format->name),
                           {desc.extent.width, desc.extent.height, desc.extent.depth * desc.layers}});
  }
  for (const auto& [name, buffer] : resources.buffers()) {
    if (buffer.memory)
      host.buffers.push_back(
          {name, buffer.layout.members, std::min(buffer.layout.bytes(), buffer.memory->size)});
  }
  return host;
}

std::optional<InspectorHost::Picture> SceneViews::show_image(const InspectorHost::Image& image,
                                                             const InspectorHost::Look& look) {
  constexpr std::uint64_t widened_texel_bytes = 16;
  if (widened_texel_bytes * image.size[0] * image.size[1] * image.size[2] >
      vk_.properties.limits.maxStorageBufferRange)
    return std::nullopt;
  if (images_.advance(frame_)) {
    images_.coming.name = image.name;
    images_.coming.frame = frame_.number;
    images_.in_flight =
        scene::copy_image(vk_, frame_.cmd, scene_.resources().image(image.name), images_.coming.copy)
            .has_value();
  }
  const scene::ImageCopy& copy = images_.shown.copy;
  if (images_.shown.name != image.name || copy.width != image.size[0] ||
      copy.height != image.size[1] * image.size[2]) {
    return std::nullopt;
  }
  images_.shown.frame = frame_.number;
  Texels texels{*copy.texels.handle,
                {.size = {image.size[0], image.size[1]},
                 .first_row = look.layer * image.size[1],
                 .words = copy.format->is_depth() ? 1U : 4U,
                 .kind = kind_of(*copy.format),
                 .gain = std::exp2(look.exposure)}};
  std::ranges::copy(look.channels, texels.look.channels.begin());
  return InspectorHost::Picture{ui_.show(texels),
                                copy.at(look.pointer[0], texels.look.first_row + look.pointer[1])};
}

bool SceneViews::read_buffer(const InspectorHost::Buffer& buffer, std::uint64_t offset,
                             std::span<std::byte> bytes) {
  if (bytes.empty()) return true;
  if (excerpts_.advance(frame_)) {
    const std::uint64_t start = offset - std::min(offset, excerpt_margin);
    const std::uint64_t end = std::min(offset + bytes.size() + excerpt_margin, buffer.size);
    excerpts_.coming.name = buffer.name;
    excerpts_.coming.frame = frame_.number;
    excerpts_.in_flight =
        copy_excerpt(scene_.resources().buffer(buffer.name), start, end - start, excerpts_.coming.copy)
            .has_value();
  }
  const Excerpt& excerpt = excerpts_.shown.copy;
  if (excerpts_.shown.name != buffer.name || offset < excerpt.offset ||
      offset + bytes.size() > excerpt.offset + excerpt.size)
    return false;
  std::ranges::copy(excerpt.memory.bytes.subspan(offset - excerpt.offset, bytes.size()), bytes.begin());
  return true;
}

Result<void> SceneViews::copy_excerpt(scene::StorageBuffer& buffer, std::uint64_t offset, std::uint64_t size,
                                      Excerpt& excerpt) {
  if (excerpt.memory.size < size) {
    KILN_TRY(excerpt.memory,
             gpu::create_buffer(vk_, size, VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  }
  excerpt.offset = offset;
  excerpt.size = size;
  scene::copy_range(vk_, frame_.cmd, buffer, {.srcOffset = offset, .size = size}, excerpt.memory);
  return {};
}

}  // namespace kiln::app
