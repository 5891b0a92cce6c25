// A program's Vulkan, with nothing of Kiln's in it. Every frame computes one float.
#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <volk.h>

namespace kiln::attach_test {

using Words = std::vector<std::uint32_t>;
/// Records what leaves the float in `Gpu::result`.
using Commands = std::function<void(VkCommandBuffer)>;

inline void check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("VkResult " + std::to_string(result));
}

inline std::uint32_t count(const auto& items) { return static_cast<std::uint32_t>(std::size(items)); }

/// For a pointer that Vulkan ignores.
template <class Pointee>
const Pointee* garbage() {
  return reinterpret_cast<const Pointee*>(0x10);  // NOLINT(performance-no-int-to-ptr)
}

inline constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

class Instance {
 public:
  /// The layers come from the program down. `on_message` hears the validation layer, if that is among them.
  Instance(std::vector<const char*> layers, std::uint32_t api_version,
           void (*on_message)(const char*) = nullptr);
  ~Instance();
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  [[nodiscard]] bool offers(std::span<const char* const> extensions) const;

  VkInstance handle = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;

 private:
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  /// 0 unless its usage asked for one.
  VkDeviceAddress address = 0;
  std::byte* bytes = nullptr;
};

/// Any thread may call it. All that it makes is destroyed with it.
class Gpu {
 public:
  static constexpr VkFormat format = VK_FORMAT_R32_SFLOAT;

  /// `features` is a chain.
  explicit Gpu(const Instance& instance, std::span<const char* const> extensions = {},
               const void* features = nullptr);
  ~Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
              const std::type_identity_t<Info>& info) {
    Handle made = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &made));
    return own(destroy, made);
  }

  template <class Handle>
  Handle own(void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), Handle handle) {
    const std::lock_guard lock(mutex_);
    cleanups_.emplace_back([this, destroy, handle] { destroy(device, handle, nullptr); });
    return handle;
  }

  [[nodiscard]] Buffer make_buffer(VkDeviceSize size, VkBufferUsageFlags usage);
  /// From a pool of its own.
  [[nodiscard]] VkCommandBuffer make_command_buffer(
      VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);

  /// Binds `result` at set 0, binding 0.
  void bind_result(VkCommandBuffer cmd, VkPipelineBindPoint point) const;
  /// Runs `draw` in a pass over one pixel, which then becomes `result`.
  void render(VkCommandBuffer cmd, const Commands& draw,
              VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE) const;
  /// The same with dynamic rendering.
  void render_dynamically(VkCommandBuffer cmd, const Commands& draw) const;

  void record(VkCommandBuffer cmd, VkCommandBufferUsageFlags usage, const Commands& commands) const;
  /// Submits it, and waits for its float.
  [[nodiscard]] float run(VkCommandBuffer cmd);

  VkPhysicalDevice physical_device;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  Buffer result;
  VkDescriptorSetLayout result_layout = VK_NULL_HANDLE;
  VkDescriptorSet result_set = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkRenderPass render_pass = VK_NULL_HANDLE;

 private:
  void create_picture();
  void copy_pixel(VkCommandBuffer cmd) const;
  [[nodiscard]] VkDeviceMemory allocate(const VkMemoryRequirements& needs, bool is_addressed);

  std::mutex mutex_;
  std::vector<std::function<void()>> cleanups_;
  VkFence fence_ = VK_NULL_HANDLE;
  VkImage picture_ = VK_NULL_HANDLE;
  VkImageView view_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
};

struct StageCode {
  VkShaderStageFlagBits stage;
  Words words;
};

/// What creating a pipeline takes, like the device's own but to be destroyed as soon as that is done.
class Scaffold {
 public:
  Scaffold(const Gpu& gpu, std::span<const StageCode> code);
  ~Scaffold();
  Scaffold(const Scaffold&) = delete;
  Scaffold& operator=(const Scaffold&) = delete;

  /// Filled triangles for `Gpu::render`, from no vertex buffer.
  [[nodiscard]] VkGraphicsPipelineCreateInfo graphics_info() const;
  [[nodiscard]] VkComputePipelineCreateInfo compute_info() const;

  std::vector<VkPipelineShaderStageCreateInfo> stages;
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkRenderPass render_pass = VK_NULL_HANDLE;

 private:
  VkDevice device_;
  std::vector<VkShaderModule> modules_;
};

/// The caller destroys it.
[[nodiscard]] VkPipeline create_pipeline(const Gpu& gpu, const VkGraphicsPipelineCreateInfo& info);
[[nodiscard]] VkPipeline create_pipeline(const Gpu& gpu, const VkComputePipelineCreateInfo& info);

[[nodiscard]] Commands draw_with(const Gpu& gpu, VkPipeline pipeline);
[[nodiscard]] Commands dispatch_with(const Gpu& gpu, VkPipeline pipeline);

/// Makes all that came before visible to all that follows, the host included.
void barrier(VkCommandBuffer cmd);

inline constexpr VkViewport viewport{0, 0, 1, 1, 0, 1};
inline constexpr VkRect2D scissor{{0, 0}, {1, 1}};

}  // namespace kiln::attach_test
