#include "engine/scene/resources.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/scene/media/textures.hpp"

namespace kiln::scene {
namespace {

/// A lone shader's unsized array has an element for each pixel, within these bounds.
constexpr std::uint64_t least_stand_in_elements = 65536;
constexpr std::uint64_t most_stand_in_bytes = std::uint64_t{64} << 20;
constexpr std::uint64_t max_buffer_bytes = std::uint64_t{1} << 30;

Size texels_of(const ImageSize& size, VkExtent2D picture) {
  if (size.texels[0] != 0) return size.texels;
  const auto scaled = [&](std::uint32_t side) {
    return static_cast<std::uint32_t>(std::ceil(side * size.scale));
  };
  return {scaled(picture.width), scaled(picture.height), 1};
}

ImageRequest declared_request(const Contents& contents, const ImageSpec& image, VkExtent2D picture) {
  constexpr std::array views{VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_3D};
  std::shared_ptr<const Asset> texture =
      image.files.empty() ? nullptr : contents.assets.at(texture_key(image));
  const bool keeps_rows = image.is_keyboard || (texture && texture->is_stand_in);
  return {.format = &format_named(image.format),
          .view = views[static_cast<std::size_t>(image.kind)],
          .size = texels_of(image.size, picture),
          .mipmaps = image.mipmaps,
          .texture = std::move(texture),
          .keeps_rows = keeps_rows};
}

Result<void> at_declaration(Result<void> result, const Description& scene, std::uint32_t line) {
  if (!result) result = fail(result.error()[0].code, result.error()[0].message, scene.file.string(), line);
  return result;
}

struct BufferUse {
  Pass* pass;
  const Binding* binding;
};

/// Each buffer's uses, led by its first writer.
std::map<std::string, std::vector<BufferUse>> uses_of_buffers(std::span<Pass> passes) {
  std::map<std::string, std::vector<BufferUse>> uses;
  for (Pass& pass : passes) {
    if (!pass.plan) continue;
    pass.errors.clear();
    for (const Slot& slot : pass.plan->slots) {
      if (!slot.is_buffer()) continue;
      for (const Descriptor& descriptor : slot.descriptors)
        uses[descriptor.resource].push_back({&pass, &slot.binding});
    }
  }
  for (auto& [name, list] : uses)
    std::ranges::stable_partition(list, [](BufferUse use) { return use.binding->writable; });
  return uses;
}

}  // namespace

Result<void> Resources::provide(const Recording& recording, const Contents& contents, std::span<Pass> passes,
                                VkExtent2D picture) {
  KILN_CHECK(provide_images(recording, contents, passes, picture));
  return provide_buffers(recording, contents.description, passes, picture);
}

Result<void> Resources::provide_images(const Recording& recording, const Contents& contents,
                                       std::span<const Pass> passes, VkExtent2D picture) {
  const Description& scene = contents.description;
  ImageRequests requests;
  for (const ImageSpec& image : scene.images)
    requests[image.name] = declared_request(contents, image, picture);
  for (const Pass& pass : passes) {
    if (!pass.plan) continue;
    for (const StandInImage& stand_in : pass.plan->stand_ins) {
      KILN_TRY(requests[stand_in.name], request_for(recording.vk, stand_in, picture));
    }
    for (const Mention& target : pass.spec->targets)
      requests[target.name].usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (!pass.spec->depth.name.empty())
      requests[pass.spec->depth.name].usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    for (const Slot& slot : pass.plan->slots) {
      if (!slot.is_image()) continue;
      const bool stores = slot.binding.type == DescriptorType::storage_image;
      for (const Descriptor& descriptor : slot.descriptors)
        requests[descriptor.resource].usage |=
            stores ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
    }
  }

  std::erase_if(images_, [&](auto& entry) {
    if (requests.contains(entry.first)) return false;
    images_.at(entry.first).retire(recording);
    return true;
  });
  for (const auto& [name, request] : requests) {
    const ImageSpec* declared = find_named(scene.images, name);
    KILN_CHECK(at_declaration(images_[name].reshape(recording, request), scene,
                              declared != nullptr ? declared->line : 0));
  }
  return {};
}

Result<ImageRequest> Resources::request_for(const gpu::Vulkan& vk, const StandInImage& stand_in,
                                            VkExtent2D picture) {
  ImageRequest request{.format = stand_in.format,
                       .view = stand_in.view,
                       .size = texels_of(stand_in.size, picture),
                       .keeps_rows = stand_in.name.starts_with('/')};
  if (!stand_in.patterned || stand_in.format->is_depth()) return request;
  Size size = request.size;
  if (request.view == VK_IMAGE_VIEW_TYPE_CUBE || request.view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY) size[2] = 6;
  std::shared_ptr<const Asset>& pattern = patterns_[size];
  if (!pattern) {
    const std::vector<std::uint8_t> texels = stand_in_pattern(size);
    KILN_TRY(gpu::Buffer data,
             upload(vk, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, {std::as_bytes(std::span(texels))}));
    pattern = std::make_shared<const Asset>(Asset{std::move(data)});
  }
  request.texture = pattern;
  request.mipmaps = true;
  return request;
}

Result<void> Resources::provide_buffers(const Recording& recording, const Description& scene,
                                        std::span<Pass> passes, VkExtent2D picture) {
  const auto uses = uses_of_buffers(passes);
  std::erase_if(buffers_, [&](const auto& entry) {
    if (uses.contains(entry.first) || find_named(scene.buffers, entry.first) != nullptr) return false;
    recording.retire(entry.second.memory);
    return true;
  });
  for (const BufferSpec& declared : scene.buffers) {
    // Until a shader gives it a layout, it can still say how many threads or vertices there are.
    if (StorageBuffer& unused = buffers_[declared.name]; !unused.memory)
      unused.layout.count = total(declared.count.value_or(Count{}));
  }

  for (const auto& [name, list] : uses) {
    const BufferSpec* declared = find_named(scene.buffers, name);
    BufferLayout layout{list[0].binding->members};
    if (layout.stride() != 0 && declared != nullptr) {
      layout.count = total(*declared->count);
    } else if (layout.stride() != 0) {
      const std::uint64_t pixels =
          std::max(std::uint64_t{picture.width} * picture.height, least_stand_in_elements);
      layout.count = static_cast<std::uint32_t>(
          std::clamp<std::uint64_t>(most_stand_in_bytes / layout.stride(), 1, pixels));
    }
    std::uint64_t bytes = layout.bytes();
    for (const auto& [pass, binding] : list) {
      bytes = std::max<std::uint64_t>(bytes, binding->size);
      if (layouts_agree(layout.members, binding->members)) continue;
      pass->errors.push_back(
          {.code = "scene-buffer-layout",
           .message = fmt::format("the pass lays out the buffer '{}' differently from the pass '{}'; "
                                  "declare its block in a file that both include",
                                  name, list[0].pass->spec->name),
           .file = scene.file.string(),
           .line = pass->spec->line});
    }
    const std::uint32_t line = declared != nullptr ? declared->line : 0;
    const auto most =
        std::min<std::uint64_t>(recording.vk.properties.limits.maxStorageBufferRange, max_buffer_bytes);
    if (bytes > most) {
      return fail(
          "scene-limit",
          fmt::format("the buffer '{}' needs {} bytes, and may have {} on this device", name, bytes, most),
          scene.file.string(), line);
    }
    KILN_CHECK(
        at_declaration(shaper_.reshape(recording, buffers_[name], std::move(layout), bytes), scene, line));
  }
  return {};
}

Image* Resources::picture() {
  const auto found = images_.find(picture_name);
  return found != images_.end() && found->second.written() >= 0 ? &found->second : nullptr;
}

Size Resources::size_of(std::string_view name) const {
  if (const auto image = images_.find(name); image != images_.end()) return image->second.shape().size;
  const StorageBuffer& buffer = buffers_.find(name)->second;
  return {buffer.memory ? buffer.layout.elements() : buffer.layout.count, 1, 1};
}

Size Resources::size_of(const Count& count) const {
  return count.of.name.empty() ? count.numbers : size_of(count.of.name);
}

std::uint32_t Resources::total(const Count& count) const {
  const auto [width, height, depth] = size_of(count);
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(std::uint64_t{width} * height * depth, max_count));
}

}  // namespace kiln::scene
