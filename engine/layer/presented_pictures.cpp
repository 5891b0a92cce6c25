#include "engine/layer/presented_pictures.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "shadergen/base/float16.hpp"

namespace kiln::layer {
namespace {

constexpr std::uint64_t one_second = 1'000'000'000;

struct PixelFormat {
  VkFormat format;
  std::uint32_t channel_bits;
  bool is_blue_first;

  [[nodiscard]] std::size_t size() const { return channel_bits == 16 ? 8 : 4; }
};

const PixelFormat* find_pixel_format(VkFormat format) {
  static constexpr PixelFormat known[] = {{VK_FORMAT_R8G8B8A8_UNORM, 8, false},
                                          {VK_FORMAT_R8G8B8A8_SRGB, 8, false},
                                          {VK_FORMAT_A8B8G8R8_UNORM_PACK32, 8, false},
                                          {VK_FORMAT_A8B8G8R8_SRGB_PACK32, 8, false},
                                          {VK_FORMAT_B8G8R8A8_UNORM, 8, true},
                                          {VK_FORMAT_B8G8R8A8_SRGB, 8, true},
                                          {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 10, false},
                                          {VK_FORMAT_A2R10G10B10_UNORM_PACK32, 10, true},
                                          {VK_FORMAT_R16G16B16A16_SFLOAT, 16, false}};
  const PixelFormat* found = std::ranges::find(known, format, &PixelFormat::format);
  return found != std::end(known) ? found : nullptr;
}

bool suits_copying(const VkSwapchainCreateInfoKHR& info) {
  return find_pixel_format(info.imageFormat) != nullptr &&
         (info.flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) == 0 &&
         info.presentMode != VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR &&
         info.presentMode != VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR;
}

std::uint8_t channel_of(const PixelFormat& format, const std::byte* pixel, std::uint32_t channel) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, pixel, format.size());
  bits >>= format.channel_bits * (format.is_blue_first ? 2 - channel : channel);
  if (format.channel_bits != 16) return static_cast<std::uint8_t>(bits >> (format.channel_bits - 8));
  const double linear = from_float16(static_cast<std::uint16_t>(bits));
  return linear > 0 ? static_cast<std::uint8_t>(255 * std::pow(std::min(linear, 1.0), 1 / 2.2)) : 0;
}

Picture sampled_down(const PixelFormat& format, VkExtent2D size, const std::byte* pixels,
                     std::array<std::uint32_t, 2> most) {
  const double scale = std::min({1.0, 1.0 * most[0] / size.width, 1.0 * most[1] / size.height});
  Picture picture{std::max(1U, static_cast<std::uint32_t>(size.width * scale)),
                  std::max(1U, static_cast<std::uint32_t>(size.height * scale))};
  picture.pixels.reserve(std::size_t{4} * picture.width * picture.height);
  for (std::size_t y = 0; y < picture.height; ++y) {
    const std::size_t row = (2 * y + 1) * size.height / (2 * std::size_t{picture.height});
    for (std::size_t x = 0; x < picture.width; ++x) {
      const std::size_t column = (2 * x + 1) * size.width / (2 * std::size_t{picture.width});
      const std::byte* pixel = pixels + (row * size.width + column) * format.size();
      for (std::uint32_t channel = 0; channel < 3; ++channel)
        picture.pixels.push_back(channel_of(format, pixel, channel));
      picture.pixels.push_back(UINT8_MAX);
    }
  }
  return picture;
}

void record_picture_copy(const Next& next, VkCommandBuffer cmd, VkImage image, VkExtent2D size,
                         VkBuffer buffer) {
  const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
    const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    next.CmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                            0, nullptr, 1, &change);
  };
  const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {size.width, size.height, 1}};
  change_layout(VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  next.CmdCopyImageToBuffer(cmd, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1, &whole);
  change_layout(VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

}  // namespace

VkSwapchainCreateInfoKHR PresentedPictures::readable(VkSwapchainCreateInfoKHR info) const {
  const auto ask = next_.link->instance.function<PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR>(
      "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
  VkSurfaceCapabilitiesKHR surface{};
  if (suits_copying(info) && ask != nullptr &&
      ask(next_.physical_device, info.surface, &surface) == VK_SUCCESS)
    info.imageUsage |= surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  return info;
}

void PresentedPictures::add(VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info,
                            VkImageUsageFlags given_usage) {
  Swapchain swapchain{info.imageFormat, info.imageExtent};
  if (info.imageUsage != given_usage) swapchain.given_usage = given_usage;
  if ((info.imageUsage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0 && suits_copying(info)) {
    std::uint32_t count = 0;
    next_.GetSwapchainImagesKHR(next_.device, handle, &count, nullptr);
    swapchain.images.resize(count);
    if (next_.GetSwapchainImagesKHR(next_.device, handle, &count, swapchain.images.data()) != VK_SUCCESS)
      swapchain.images.clear();
  }
  const std::lock_guard lock(mutex_);
  size_ = swapchain.size;
  swapchains_[handle] = std::move(swapchain);
}

void PresentedPictures::remove(VkSwapchainKHR swapchain) {
  const std::lock_guard lock(mutex_);
  swapchains_.erase(swapchain);
  if (copy_) next_.WaitForFences(next_.device, 1, &*copy_->fence, VK_TRUE, one_second);
}

std::optional<VkImageUsageFlags> PresentedPictures::given_usage(VkImage image) {
  const std::lock_guard lock(mutex_);
  for (const auto& [handle, swapchain] : swapchains_) {
    if (std::ranges::count(swapchain.images, image) != 0) return swapchain.given_usage;
  }
  return std::nullopt;
}

void PresentedPictures::add(VkQueue queue, std::uint32_t family) {
  const std::lock_guard lock(mutex_);
  families_[queue] = family;
}

void PresentedPictures::before_present(VkQueue queue, const VkPresentInfoKHR& info) {
  if (!is_wanted_.load(std::memory_order_relaxed)) return;
  const std::lock_guard lock(mutex_);
  const auto swapchain = swapchains_.find(info.pSwapchains[0]);
  const auto family = families_.find(queue);
  if (copy_ || swapchain == swapchains_.end() || family == families_.end()) return;
  constexpr VkQueueFlags can_copy = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
  if (info.pImageIndices[0] >= swapchain->second.images.size() ||
      (next_.families[family->second].queueFlags & can_copy) == 0)
    return;
  is_wanted_ = false;
  size_ = swapchain->second.size;
  if (Result<Copy> copy = submit_copy(queue, family->second, swapchain->second, info))
    copy_ = std::move(*copy);
}

Result<PresentedPictures::Copy> PresentedPictures::submit_copy(VkQueue queue, std::uint32_t family,
                                                               const Swapchain& swapchain,
                                                               const VkPresentInfoKHR& info) {
  Copy copy{swapchain.format, swapchain.size, most_, std::exchange(spare_, {})};
  const VkDeviceSize bytes = find_pixel_format(copy.format)->size() * copy.size.width * copy.size.height;
  if (copy.pixels.size != bytes) {
    KILN_TRY(copy.pixels,
             gpu::create_buffer(next_, bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  }
  KILN_TRY(copy.fence, create_fence(next_));
  KILN_TRY(copy.commands, OwnCommands::begin(next_, {family}));
  record_picture_copy(next_, copy.commands.handle, swapchain.images[info.pImageIndices[0]], copy.size,
                      *copy.pixels.handle);
  KILN_CHECK(end_commands(next_, copy.commands.handle));

  // It signals again what it has waited for, so the present needs no change.
  const std::vector<VkPipelineStageFlags> stages(info.waitSemaphoreCount, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  const VkSubmitInfo submission{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .waitSemaphoreCount = info.waitSemaphoreCount,
                                .pWaitSemaphores = info.pWaitSemaphores,
                                .pWaitDstStageMask = stages.data(),
                                .commandBufferCount = 1,
                                .pCommandBuffers = &copy.commands.handle,
                                .signalSemaphoreCount = info.waitSemaphoreCount,
                                .pSignalSemaphores = info.pWaitSemaphores};
  KILN_CHECK(gpu::check(next_.QueueSubmit(queue, 1, &submission, *copy.fence), "copy the picture"));
  if (info.waitSemaphoreCount == 0) next_.WaitForFences(next_.device, 1, &*copy.fence, VK_TRUE, one_second);
  return copy;
}

void PresentedPictures::request(std::array<std::uint32_t, 2> most) {
  const std::lock_guard lock(mutex_);
  most_ = most;
  is_wanted_ = true;
}

std::optional<Picture> PresentedPictures::take() {
  std::unique_lock lock(mutex_);
  if (!copy_ || next_.GetFenceStatus(next_.device, *copy_->fence) != VK_SUCCESS) return std::nullopt;
  Copy copy = *std::exchange(copy_, std::nullopt);
  lock.unlock();
  Picture picture =
      sampled_down(*find_pixel_format(copy.format), copy.size, copy.pixels.bytes.data(), copy.most);
  lock.lock();
  spare_ = std::move(copy.pixels);
  return picture;
}

VkExtent2D PresentedPictures::size() {
  const std::lock_guard lock(mutex_);
  return size_;
}

}  // namespace kiln::layer
