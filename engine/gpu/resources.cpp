#include "engine/gpu/resources.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

namespace kiln::gpu {
namespace {

std::optional<std::uint32_t> memory_type(const Vulkan& vk, std::uint32_t allowed,
                                         VkMemoryPropertyFlags flags) {
  for (std::uint32_t type = 0; type < vk.memory.memoryTypeCount; ++type) {
    if ((allowed >> type & 1) != 0 && (vk.memory.memoryTypes[type].propertyFlags & flags) == flags)
      return type;
  }
  return std::nullopt;
}

Result<Owned<VkDeviceMemory>> allocate(const Vulkan& vk, const VkMemoryRequirements& needs, Memory memory,
                                       bool addressable) {
  const VkMemoryPropertyFlags required =
      memory == Memory::device ? 0
                               : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags preferred =
      memory == Memory::readback ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  Result<Owned<VkDeviceMemory>> allocated = fail("vulkan-error", "the device has no suitable kind of memory");
  // The preferred heap can be small: often only 256 MiB of a GPU's memory can be mapped.
  for (const VkMemoryPropertyFlags wanted : {required | preferred, required}) {
    const std::optional<std::uint32_t> type = memory_type(vk, needs.memoryTypeBits, wanted);
    if (!type) continue;
    allocated = vk.create(vk.AllocateMemory, vk.FreeMemory,
                          {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                           .pNext = addressable ? &flags : nullptr,
                           .allocationSize = needs.size,
                           .memoryTypeIndex = *type});
    if (allocated) break;
  }
  return allocated;
}

VkImageType image_type(VkImageViewType view) {
  if (view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY) return VK_IMAGE_TYPE_1D;
  return view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

}  // namespace

Result<Buffer> create_buffer(const Vulkan& vk, VkDeviceSize size, VkBufferUsageFlags usage, Memory memory) {
  Buffer buffer{.size = size};
  KILN_TRY(buffer.handle,
           vk.create(vk.CreateBuffer, vk.DestroyBuffer,
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage}));
  VkMemoryRequirements needs;
  vk.GetBufferMemoryRequirements(vk.device, *buffer.handle, &needs);
  KILN_TRY(buffer.memory,
           allocate(vk, needs, memory, (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0));
  KILN_CHECK(
      check(vk.BindBufferMemory(vk.device, *buffer.handle, *buffer.memory, 0), "bind a buffer's memory"));
  if (memory != Memory::device) {
    void* mapped = nullptr;
    KILN_CHECK(check(vk.MapMemory(vk.device, *buffer.memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer"));
    buffer.bytes = {static_cast<std::byte*>(mapped), size};
  }
  return buffer;
}

Result<Image> create_image(const Vulkan& vk, const ImageDesc& desc) {
  const VkPhysicalDeviceLimits& limits = vk.properties.limits;
  const bool cube = desc.view == VK_IMAGE_VIEW_TYPE_CUBE || desc.view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  const std::uint32_t longest = desc.view == VK_IMAGE_VIEW_TYPE_3D ? limits.maxImageDimension3D
                                : cube                             ? limits.maxImageDimensionCube
                                                                   : limits.maxImageDimension2D;
  const auto [least, most] = std::minmax({desc.extent.width, desc.extent.height, desc.extent.depth});
  if (least == 0 || most > longest) {
    return fail("picture-size",
                fmt::format("a picture of {}x{} is outside the device's range of 1 to {} a side",
                            desc.extent.width, desc.extent.height, longest));
  }

  Image image{.desc = desc};
  KILN_TRY(image.handle,
           vk.create(vk.CreateImage, vk.DestroyImage,
                     {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                      .flags = cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                      .imageType = image_type(desc.view),
                      .format = desc.format,
                      .extent = desc.extent,
                      .mipLevels = desc.levels,
                      .arrayLayers = desc.layers,
                      .samples = VK_SAMPLE_COUNT_1_BIT,
                      .usage = desc.usage}));
  VkMemoryRequirements needs;
  vk.GetImageMemoryRequirements(vk.device, *image.handle, &needs);
  KILN_TRY(image.memory, allocate(vk, needs, Memory::device, false));
  KILN_CHECK(check(vk.BindImageMemory(vk.device, *image.handle, *image.memory, 0), "bind an image's memory"));

  // Vulkan allows no view of an image that is only copied.
  if ((desc.usage & ~(VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)) == 0) return image;
  KILN_TRY(image.view, vk.create(vk.CreateImageView, vk.DestroyImageView,
                                 {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = *image.handle,
                                  .viewType = desc.view,
                                  .format = desc.format,
                                  .subresourceRange = {desc.aspect, 0, desc.levels, 0, desc.layers}}));
  return image;
}

}  // namespace kiln::gpu
