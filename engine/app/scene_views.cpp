#include "engine/app/scene_views.hpp"

#include <algorithm>
#include <cmath>

#include "engine/scene/builtin_uniforms.hpp"
#include "engine/scene/linear_light.hpp"

namespace kiln::app {
namespace {

/// The bytes that are copied on each side of those asked for, so that scrolling need not wait.
constexpr std::uint64_t excerpt_margin = 128 << 10;

RawTexels::Kind kind_of(const project::Format& format) {
  if (format.texel() == BaseType::floating) return RawTexels::Kind::floating;
  return format.texel() == BaseType::signed_integer ? RawTexels::Kind::signed_integer
                                                    : RawTexels::Kind::unsigned_integer;
}

/// Around what is in view, with a margin so that panning need not wait. A small image is taken whole.
scene::ImageWindow window_for(const InspectorHost::Image& image, const InspectorHost::Look& look) {
  const std::array extent = image.size_of_level(look.level);
  scene::ImageWindow window{.layer = look.layer, .pointer = look.pointer, .level = look.level};
  for (std::size_t axis = 0; axis < window.size.size(); ++axis) {
    const std::uint32_t visible = look.visible.size[axis];
    const std::uint32_t size =
        std::min(std::max(visible + visible / 4, scene::max_sample_side), extent[axis]);
    const std::uint32_t middle = look.visible.start[axis] + visible / 2;
    window.start[axis] = std::min(middle - std::min(middle, size / 2), extent[axis] - size);
    window.size[axis] = size;
  }
  return window;
}

/// A sample that has every texel of its window gives the one under any pointer. A thinned one has only the
/// texel that the pointer was on when it was taken.
std::optional<std::array<double, 4>> texel_at(const scene::ImageCopy& copy, const scene::ImageWindow& window,
                                              const std::array<std::uint32_t, 2>& pointer) {
  const std::uint32_t rows = copy.height - 1;
  if (window.pointer == pointer) return copy.at(0, rows);
  // For a pointer above or left of the window these wrap round, and so are out of range too.
  const std::uint32_t x = pointer[0] - window.start[0];
  const std::uint32_t y = pointer[1] - window.start[1];
  if (window.size != std::array{copy.width, rows} || x >= copy.width || y >= rows) return std::nullopt;
  return copy.at(x, y);
}

bool is_filled_by(const scene::Scene& scene, Pipeline pipeline, std::string_view block,
                  const Member& member) {
  const scene::Pass* pass = scene::pass_of(scene.passes(), pipeline);
  if (pass == nullptr || !pass->plan) return false;
  for (const auto& [name, members] : pass->plan->value_blocks()) {
    const std::span fed = members.first(scene::count_fed_members(members, pass->plan->dialect));
    if (name == block && fed.size() < members.size()) return project::has_named(fed, member.name);
  }
  return scene::BuiltinUniforms().feeds(member, *pass->plan);
}

}  // namespace

InspectorHost SceneViews::describe(const gpu::Frame& frame) {
  frame_ = frame;
  InspectorHost host{.show_image = std::bind_front(&SceneViews::show_image, this),
                     .read_buffer = std::bind_front(&SceneViews::read_buffer, this),
                     .fills = std::bind_front(is_filled_by, std::cref(scene_)),
                     .textures = textures_.describe(frame)};
  scene::Resources& resources = scene_.resources();
  for (const scene::Pass& pass : scene_.passes()) {
    InspectorHost::Pass& shown = host.passes.emplace_back(InspectorHost::Pass{pass.pipeline->handle()});
    shown.linear_light = scene::works_in_linear_light(scene_.passes(), pass);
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
                           {desc.extent.width, desc.extent.height, desc.extent.depth * desc.layers},
                           desc.levels,
                           desc.extent.depth > 1,
                           scene::holds_linear_light(scene_.passes(), name, image.shape())});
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
  if (images_.advance(frame_)) {
    Sample& sample = images_.coming.copy;
    sample.window = window_for(image, look);
    sample.size = image.size;
    images_.coming.name = image.name;
    images_.coming.frame = frame_.number;
    images_.in_flight = scene::sample_image(vk_, frame_.cmd, scene_.resources().image(image.name),
                                            sample.window, sample.texels)
                            .has_value();
  }
  const auto& [copy, window, size] = images_.shown.copy;
  if (images_.shown.name != image.name || size != image.size || window.level != look.level)
    return std::nullopt;
  images_.shown.frame = frame_.number;
  RawTexels texels{*copy.texels.handle,
                   {.size = {copy.width, copy.height - 1},
                    .words = copy.format->is_depth() ? 1U : 4U,
                    .kind = kind_of(*copy.format),
                    .gain = std::exp2(look.exposure),
                    .encodes_srgb = look.encode_srgb ? 1U : 0U}};
  std::ranges::copy(look.channels, texels.look.channels.begin());
  return InspectorHost::Picture{ui_.show(texels), texel_at(copy, window, look.pointer),
                                InspectorHost::Area{window.start, window.size}};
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
  scene::read_range(vk_, frame_.cmd, buffer, offset, size, excerpt.memory);
  return {};
}

}  // namespace kiln::app
