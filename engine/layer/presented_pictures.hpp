// Copies of what the program presents, for the inspector.
#pragma once

#include <kiln/picture.hpp>

#include "engine/gpu/resources.hpp"
#include "engine/layer/commands/own_commands.hpp"
#include "engine/layer/pipelines/recipe.hpp"

namespace kiln::layer {

/// Any thread may call it.
class PresentedPictures {
 public:
  explicit PresentedPictures(const Next& next) : next_(next) {}

  /// The program's info, with the usage that copying needs if the surface allows it.
  [[nodiscard]] VkSwapchainCreateInfoKHR readable(VkSwapchainCreateInfoKHR info) const;
  void add(VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info, VkImageUsageFlags given_usage);
  /// What the program asked for, if this is a swapchain's image and Kiln has added to that.
  [[nodiscard]] std::optional<VkImageUsageFlags> given_usage(VkImage image);
  /// Waits for a copy that may be reading it.
  void remove(VkSwapchainKHR swapchain);
  void add(VkQueue queue, std::uint32_t family);

  /// Submits a copy, if one is wanted.
  void before_present(VkQueue queue, const VkPresentInfoKHR& info);

  void request(std::array<std::uint32_t, 2> most);
  [[nodiscard]] std::optional<Picture> take();
  /// Of the newest swapchain. Zeros if there is none.
  [[nodiscard]] VkExtent2D size();

 private:
  struct Swapchain {
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D size{};
    /// Empty if they cannot be copied.
    std::vector<VkImage> images;
    std::optional<VkImageUsageFlags> given_usage;
  };
  struct Copy {
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D size{};
    std::array<std::uint32_t, 2> most{};
    gpu::Buffer pixels;
    OwnCommands commands;
    gpu::Owned<VkFence> fence;
  };

  [[nodiscard]] Result<Copy> submit_copy(VkQueue queue, std::uint32_t family, const Swapchain& swapchain,
                                         const VkPresentInfoKHR& info);

  const Next& next_;
  std::atomic<bool> is_wanted_ = false;
  std::mutex mutex_;
  std::array<std::uint32_t, 2> most_{};
  std::map<VkSwapchainKHR, Swapchain> swapchains_;
  std::map<VkQueue, std::uint32_t> families_;
  VkExtent2D size_{};
  std::optional<Copy> copy_;
  /// The last copy's, for the next.
  gpu::Buffer spare_;
};

}  // namespace kiln::layer
