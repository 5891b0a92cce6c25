// Which bindings a scene, an image and a device can serve.
#include <fmt/core.h>

#include "engine/scene/planning.hpp"

namespace kiln::scene {

VkImageViewType view_type(const ImageType& image) {
  if (image.dimension == ImageDimension::d3) return VK_IMAGE_VIEW_TYPE_3D;
  if (image.dimension == ImageDimension::d1)
    return image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  if (image.dimension == ImageDimension::d2)
    return image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  return image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
}

std::string why_unsupported(const Binding& binding, const VkPhysicalDeviceLimits& limits) {
  // Blocks are bound in whole vec4s.
  const std::uint32_t most_bytes = std::min(max_block_bytes, limits.maxUniformBufferRange / 16 * 16);
  if (binding.type == DescriptorType::uniform_buffer && binding.size > most_bytes)
    return fmt::format("it has {} bytes, and a uniform block may have {}", binding.size, most_bytes);
  if (!binding.image) return {};
  if (binding.image->dimension == ImageDimension::buffer)
    return "scenes have no texel buffers; use a storage buffer";
  if (binding.image->dimension == ImageDimension::subpass) return "scenes have no subpasses; use a sampler2D";
  return binding.image->multisampled ? "scenes have no multisampled images" : "";
}

std::string why_unsuited(const Binding& binding, const ImageSpec& image) {
  constexpr std::array view_names{"2D", "a cube", "3D", "a 2D array", "an array of cubes"};
  const ImageType& type = *binding.image;
  const Format& format = format_named(image.format);
  if (view_type(type) != view_type(image.kind))
    return fmt::format("the image '{}' is {}", image.name, view_names[static_cast<std::size_t>(image.kind)]);
  if ((!type.format.empty() && type.format != format.name) || type.texel != format.texel() ||
      (type.depth && !format.is_depth())) {
    return fmt::format("it is declared for {} texels, and the image '{}' has the format {}",
                       type.format.empty() ? "other" : type.format, image.name, format.name);
  }
  return {};
}

std::string why_unsuited(const Binding& block, const Description& scene, const std::string& name) {
  if (has_named(scene.images, name)) return fmt::format("'{}' is an image", name);
  if (has_named(scene.meshes, name))
    return fmt::format("'{0}' is a mesh, whose buffers are '{0}{1}' and '{0}{2}'", name, vertices_suffix,
                       indices_suffix);
  const BufferSpec* buffer = find_named(scene.buffers, name);
  if (buffer == nullptr || block.members.empty()) return {};
  if (!buffer->mesh.empty()) {
    const Result<Member> array = array_in_mesh(block.members, *buffer);
    return array ? "" : array.error().front().message;
  }
  if (block.members.back().size != 0 || buffer->count) return {};
  return fmt::format("its array '{}' has no length, so [buffers.{}] needs a 'count'",
                     block.members.back().name, name);
}

std::string why_device_cannot(const gpu::Vulkan& vk, const Binding& binding, std::string_view format_name) {
  const bool stores = binding.type == DescriptorType::storage_image;
  const Format* format = find_named(formats, format_name);
  if (format == nullptr ||
      !supports(vk, *format,
                stores ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT : VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)) {
    return fmt::format("the format {} cannot be {} on this device", format_name,
                       stores ? "a storage image's" : "sampled");
  }
  if (!stores || !binding.used || !binding.image->format.empty()) return {};
  const VkFormatFeatureFlags2 formatless =
      (binding.readable ? VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT : 0) |
      (binding.writable ? VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT : 0);
  if (supports(vk, *format, formatless)) return {};
  return fmt::format("this device needs the shader to declare its format, as layout({})", format_name);
}

}  // namespace kiln::scene
