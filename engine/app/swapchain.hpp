#pragma once

#include <optional>
#include <vector>

#include "engine/app/device.hpp"

namespace kiln::app {

/// The images of a device's surface. They can be blitted to and drawn to, and store values as they are given.
class Swapchain {
 public:
  struct Image {
    VkImage handle = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkExtent2D size{};
    /// The frame's submission waits for the first, and signals the second.
    VkSemaphore acquired = VK_NULL_HANDLE;
    VkSemaphore rendered = VK_NULL_HANDLE;
  };

  [[nodiscard]] static Result<Swapchain> create(const Device& device, std::uint32_t frames_in_flight);

  [[nodiscard]] VkFormat format() const { return format_.format; }

  /// Follows the window's size. It gives nothing when the window has just changed, or has no image to
  /// spare: try again with the next frame.
  [[nodiscard]] Result<std::optional<Image>> acquire(VkExtent2D window_size, std::int64_t frame);
  [[nodiscard]] Result<void> present();

 private:
  struct Slot {
    VkImage handle = VK_NULL_HANDLE;
    gpu::Owned<VkImageView> view;
    /// One to each image, since only acquiring it again proves that presenting is done with the semaphore.
    gpu::Owned<VkSemaphore> rendered;
  };

  explicit Swapchain(const Device& device) : device_(&device) {}
  Result<void> recreate(VkExtent2D window_size);
  [[nodiscard]] Result<gpu::Owned<VkSemaphore>> create_semaphore() const;

  const Device* device_;
  VkSurfaceFormatKHR format_{};
  gpu::Owned<VkSwapchainKHR> handle_;
  std::vector<Slot> slots_;
  std::vector<gpu::Owned<VkSemaphore>> acquired_;
  VkExtent2D size_{};
  VkExtent2D window_size_{};
  bool stale_ = true;
  std::uint32_t current_ = 0;
};

}  // namespace kiln::app
