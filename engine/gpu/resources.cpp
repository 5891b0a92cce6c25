#include "engine/gpu/resources.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

namespace kiln::gpu {
namespace {

Result<void> check_allocation_size(const Vulkan& vk, VkDeviceSize size) {
  if (size <= vk.largest_allocation) return {};
  return fail(codes::device_limit,
              fmt::format("{} bytes are needed at once, and the device allocates at most {}", size,
                          vk.largest_allocation));
}

/// Those that could hold it, the best first.
std::vector<std::uint32_t> memory_types(const Vulkan& vk, const VkMemoryRequirements& needs, Memory memory) {
  constexpr VkMemoryPropertyFlags mapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // Any other kind, such as protected memory, takes a feature or a special resource.
  constexpr VkMemoryPropertyFlags ordinary =
      mapped | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  const VkMemoryPropertyFlags required = memory == Memory::device ? 0 : mapped;
  const VkMemoryPropertyFlags preferred =
      memory == Memory::readback ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;

  std::vector<std::uint32_t> types;
  for (std::uint32_t type = 0; type < vk.memory.memoryTypeCount; ++type) {
    const auto [flags, heap] = vk.memory.memoryTypes[type];
    if ((needs.memoryTypeBits >> type & 1) != 0 && (flags & required) == required &&
        (flags & ~ordinary) == 0 && needs.size <= vk.memory.memoryHeaps[heap].size) {
      types.push_back(type);
    }
  }
  std::ranges::stable_partition(types, [&](std::uint32_t type) {
    return (vk.memory.memoryTypes[type].propertyFlags & preferred) != 0;
  });
  return types;
}

Result<Owned<VkDeviceMemory>> allocate(const Vulkan& vk, const VkMemoryRequirements& needs, Memory memory,
                                       bool addressable) {
  KILN_CHECK(check_allocation_size(vk, needs.size));
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  Result<Owned<VkDeviceMemory>> allocated = fail(
      codes::device_limit, fmt::format("the device has no suitable heap that holds {} bytes", needs.size));
  // The preferred heap can be full: often only 256 MiB of a GPU's memory can be mapped.
  for (const std::uint32_t type : memory_types(vk, needs, memory)) {
    allocated = vk.create(vk.AllocateMemory, vk.FreeMemory,
                          {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                           .pNext = addressable ? &flags : nullptr,
                           .allocationSize = needs.size,
                           .memoryTypeIndex = type});
    if (allocated) break;
  }
  return allocated;
}

VkImageType image_type(VkImageViewType view) {
  if (view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY) return VK_IMAGE_TYPE_1D;
  return view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

/// A format's features do not promise any one shape of image, or a mix of uses.
Result<VkImageFormatProperties> limits_on(const Vulkan& vk, const VkImageCreateInfo& info) {
  VkImageFormatProperties most{};
  const VkResult result = vk.GetPhysicalDeviceImageFormatProperties(
      vk.physical_device, info.format, info.imageType, info.tiling, info.usage, info.flags, &most);
  if (result == VK_ERROR_FORMAT_NOT_SUPPORTED) {
    return fail(codes::device_limit, fmt::format("the device has no {}D image of that format for these uses",
                                                 static_cast<int>(info.imageType) + 1));
  }
  KILN_CHECK(check(result, "ask which images the device has"));
  if ((info.usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)) !=
      0) {
    most.maxExtent.width = std::min(most.maxExtent.width, vk.properties.limits.maxFramebufferWidth);
    most.maxExtent.height = std::min(most.maxExtent.height, vk.properties.limits.maxFramebufferHeight);
  }
  return most;
}

Result<void> check_extent(VkExtent3D wanted, VkExtent3D most) {
  const auto fits = [](std::uint32_t side, std::uint32_t longest) { return side >= 1 && side <= longest; };
  if (fits(wanted.width, most.width) && fits(wanted.height, most.height) && fits(wanted.depth, most.depth))
    return {};
  const auto spell = [&](VkExtent3D size) {
    return fmt::format("{}x{}{}", size.width, size.height,
                       most.depth > 1 ? fmt::format("x{}", size.depth) : "");
  };
  return fail(codes::picture_size, fmt::format("a picture of {} is outside the device's range of {} to {}",
                                               spell(wanted), spell({1, 1, 1}), spell(most)));
}

}  // namespace

Result<Buffer> create_buffer(const Vulkan& vk, VkDeviceSize size, VkBufferUsageFlags usage, Memory memory) {
  KILN_CHECK(check_allocation_size(vk, size));
  Buffer buffer{.size = size};
  KILN_TRY(buffer.handle,
           vk.create(vk.CreateBuffer, vk.DestroyBuffer,
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage}));
  VkMemoryRequirements needs;
  vk.GetBufferMemoryRequirements(vk.device, *buffer.handle, &needs);
  const bool addressable = (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0;
  KILN_TRY(buffer.memory, allocate(vk, needs, memory, addressable));
  KILN_CHECK(
      check(vk.BindBufferMemory(vk.device, *buffer.handle, *buffer.memory, 0), "bind a buffer's memory"));
  if (memory != Memory::device) {
    void* mapped = nullptr;
    KILN_CHECK(check(vk.MapMemory(vk.device, *buffer.memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer"));
    buffer.bytes = {static_cast<std::byte*>(mapped), size};
  }
  if (addressable) {
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = *buffer.handle};
    const auto address_of =
        vk.api_version >= VK_API_VERSION_1_2 ? vk.GetBufferDeviceAddress : vk.GetBufferDeviceAddressKHR;
    buffer.address = address_of(vk.device, &info);
  }
  return buffer;
}

Result<Image> create_image(const Vulkan& vk, const ImageDesc& desc) {
  const bool cube = desc.view == VK_IMAGE_VIEW_TYPE_CUBE || desc.view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .flags = cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                         .imageType = image_type(desc.view),
                         .format = desc.format,
                         .extent = desc.extent,
                         .arrayLayers = desc.layers,
                         .samples = desc.samples,
                         .usage = desc.usage};
  KILN_TRY(const VkImageFormatProperties most, limits_on(vk, info));
  KILN_CHECK(check_extent(desc.extent, most.maxExtent));

  Image image{.desc = desc};
  image.desc.levels = info.mipLevels = std::min(desc.levels, most.maxMipLevels);
  KILN_TRY(image.handle, vk.create(vk.CreateImage, vk.DestroyImage, info));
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
                                  .subresourceRange = {desc.aspect, 0, info.mipLevels, 0, desc.layers}}));
  return image;
}

}  // namespace kiln::gpu
