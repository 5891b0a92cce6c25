// A small renderer that knows nothing of Kiln. It exits with a message if Vulkan fails.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

namespace sample {

inline constexpr int frames_in_flight = 2;
inline constexpr VkDescriptorSetLayoutBinding uniform_binding{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1,
                                                              VK_SHADER_STAGE_FRAGMENT_BIT};

struct Frame {
  VkCommandBuffer cmd{};
  VkFence done{};
  VkSemaphore acquired{};
  VkDescriptorSet set{};
  /// The buffer that `set` holds.
  std::span<std::byte> uniforms;
};

class Renderer;

struct Options {
  uint32_t api_version = VK_API_VERSION_1_1;
  /// Called once the physical device is chosen. What it points the create info at must outlive the renderer.
  std::function<void(const Renderer&, VkDeviceCreateInfo&)> add_features;
};

class Renderer {
 public:
  explicit Renderer(const Options& options = {});
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  /// Null once the window is closed.
  const Frame* begin_frame();
  void begin_render_pass(VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE);
  /// To the whole window. Only secondary command buffers need it.
  void set_viewport(VkCommandBuffer cmd) const;
  void end_frame();

  GLFWwindow* window{};
  VkInstance instance{};
  VkPhysicalDevice physical_device{};
  VkDeviceCreateInfo device_info{};
  VkDevice device{};
  uint32_t queue_family = 0;
  VkQueue queue{};
  VkFormat format{};
  VkExtent2D size{};
  VkRenderPass render_pass{};
  VkCommandPool command_pool{};
  VkDescriptorSetLayout set_layout{};
  int64_t frame_number = 0;

 private:
  struct Target {
    VkImageView view{};
    VkFramebuffer framebuffer{};
    VkSemaphore rendered{};
  };

  void create_device(const Options& options);
  void create_render_pass();
  void create_uniforms();
  void create_frames();
  void create_swapchain();
  void destroy_swapchain();
  Frame& current() { return frames_[frame_number % frames_in_flight]; }

  VkSurfaceKHR surface_{};
  VkColorSpaceKHR colour_space_{};
  VkDeviceQueueCreateInfo queue_info_{};
  VkSwapchainKHR swapchain_{};
  std::vector<Target> targets_;
  uint32_t target_ = 0;
  VkBuffer buffer_{};
  VkDeviceMemory memory_{};
  VkDescriptorPool descriptor_pool_{};
  std::array<Frame, frames_in_flight> frames_;
};

}  // namespace sample
