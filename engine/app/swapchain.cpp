#include "engine/app/swapchain.hpp"

#include <algorithm>

#include <volk.h>

#include "engine/app/enumerate.hpp"

namespace kiln::app {
namespace {

constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

/// A window that is covered may get no image for as long as it is, and its events must still be handled.
constexpr std::uint64_t acquire_nanoseconds = 250'000'000;

/// Shaders are written for a display that shows their values unchanged, which an sRGB format would not.
bool is_plain(const VkSurfaceFormatKHR& format) {
  return format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
         (format.format == VK_FORMAT_B8G8R8A8_UNORM || format.format == VK_FORMAT_R8G8B8A8_UNORM ||
          format.format == VK_FORMAT_A2B10G10R10_UNORM_PACK32 ||
          format.format == VK_FORMAT_A2R10G10B10_UNORM_PACK32);
}

bool takes_picture_and_ui(const gpu::Vulkan& vk, VkFormat format) {
  constexpr VkFormatFeatureFlags needed =
      VK_FORMAT_FEATURE_BLIT_DST_BIT | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT;
  VkFormatProperties properties;
  vkGetPhysicalDeviceFormatProperties(vk.physical_device, format, &properties);
  return (properties.optimalTilingFeatures & needed) == needed;
}

/// Any transform but the identity would promise that the picture has been rotated already.
VkSurfaceTransformFlagBitsKHR upright(const VkSurfaceCapabilitiesKHR& surface) {
  constexpr auto identity = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR;
  return (surface.supportedTransforms & identity) != 0 ? identity : surface.currentTransform;
}

VkExtent2D image_size(const VkSurfaceCapabilitiesKHR& surface, VkExtent2D window) {
  if (surface.currentExtent.width != UINT32_MAX) return surface.currentExtent;
  return {std::clamp(window.width, surface.minImageExtent.width, surface.maxImageExtent.width),
          std::clamp(window.height, surface.minImageExtent.height, surface.maxImageExtent.height)};
}

}  // namespace

Result<Swapchain> Swapchain::create(const Device& device, std::uint32_t frames_in_flight) {
  const auto formats = enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR,
                                                     device.vk().physical_device, device.surface());
  const auto format = std::ranges::find_if(formats, [&](const VkSurfaceFormatKHR& offered) {
    return is_plain(offered) && takes_picture_and_ui(device.vk(), offered.format);
  });
  if (format == formats.end()) return fail(codes::no_device, "the window offers no plain colour format");

  Swapchain swapchain(device);
  swapchain.format_ = *format;
  while (swapchain.acquired_.size() < frames_in_flight) {
    KILN_TRY(swapchain.acquired_.emplace_back(), swapchain.create_semaphore());
  }
  return swapchain;
}

Result<std::optional<Swapchain::Image>> Swapchain::acquire(VkExtent2D window_size, std::int64_t frame) {
  // Not every window system reports a resize through the swapchain.
  stale_ |= window_size.width != window_size_.width || window_size.height != window_size_.height;
  if (stale_) KILN_CHECK(recreate(window_size));
  if (stale_) return std::nullopt;

  VkSemaphore acquired = *acquired_[static_cast<std::size_t>(frame) % acquired_.size()];
  const VkResult result = vkAcquireNextImageKHR(device_->vk().device, *handle_, acquire_nanoseconds, acquired,
                                                VK_NULL_HANDLE, &current_);
  stale_ = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
  if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_TIMEOUT || result == VK_NOT_READY)
    return std::nullopt;
  KILN_CHECK(gpu::check(result, "acquire the window's image"));
  const Slot& slot = slots_[current_];
  return Image{slot.handle, *slot.view, size_, acquired, *slot.rendered};
}

Result<void> Swapchain::present() {
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &*slots_[current_].rendered,
                              .swapchainCount = 1,
                              .pSwapchains = &*handle_,
                              .pImageIndices = &current_};
  const VkResult result = vkQueuePresentKHR(device_->queue(), &info);
  stale_ |= result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
  return result == VK_ERROR_OUT_OF_DATE_KHR ? Result<void>() : gpu::check(result, "show a frame");
}

Result<void> Swapchain::recreate(VkExtent2D window_size) {
  const gpu::Vulkan& vk = device_->vk();
  KILN_CHECK(gpu::check(vkQueueWaitIdle(device_->queue()), "finish a frame"));
  VkSurfaceCapabilitiesKHR surface;
  KILN_CHECK(
      gpu::check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(vk.physical_device, device_->surface(), &surface),
                 "measure the window"));
  if ((surface.supportedUsageFlags & usage) != usage)
    return fail(codes::no_device, "the device cannot copy to the window");
  size_ = image_size(surface, window_size);
  if (size_.width == 0 || size_.height == 0) return {};

  slots_.clear();
  const VkCompositeAlphaFlagsKHR alphas = surface.supportedCompositeAlpha;
  KILN_TRY(handle_,
           vk.create(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                     {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                      .surface = device_->surface(),
                      // Each further image that can queue up is a frame between a save and its pixels.
                      .minImageCount = surface.minImageCount,
                      .imageFormat = format_.format,
                      .imageColorSpace = format_.colorSpace,
                      .imageExtent = size_,
                      .imageArrayLayers = 1,
                      .imageUsage = usage,
                      .preTransform = upright(surface),
                      // The lowest bit, which is opaque where that is offered.
                      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alphas & (~alphas + 1)),
                      .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                      .clipped = VK_TRUE,
                      .oldSwapchain = *handle_}));
  for (VkImage image : enumerate<VkImage>(vkGetSwapchainImagesKHR, vk.device, *handle_)) {
    Slot& slot = slots_.emplace_back(Slot{image});
    KILN_TRY(slot.rendered, create_semaphore());
    KILN_TRY(slot.view, vk.create(vkCreateImageView, vkDestroyImageView,
                                  {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format_.format,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}}));
  }
  if (slots_.empty()) return fail(codes::vulkan_error, "cannot list the window's images");
  window_size_ = window_size;
  stale_ = false;
  return {};
}

Result<gpu::Owned<VkSemaphore>> Swapchain::create_semaphore() const {
  return device_->vk().create(vkCreateSemaphore, vkDestroySemaphore,
                              {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
}

}  // namespace kiln::app
