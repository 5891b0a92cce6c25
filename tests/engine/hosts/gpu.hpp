// A device in plain Vulkan, as a host would have before it met Kiln. Every frame computes one float.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <volk.h>

#include <kiln/runtime.hpp>

/// A function of an extension that is newer than volk.
#define DEVICE_FUNCTION(device, name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

namespace kiln::hosts {

inline void check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("VkResult " + std::to_string(result));
}

inline std::uint32_t count(const auto& items) { return static_cast<std::uint32_t>(std::size(items)); }

inline VkDeviceSize align_up(VkDeviceSize size, VkDeviceSize alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

/// Mapped, with an address that is aligned for any use.
struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  VkDeviceAddress address = 0;
  std::byte* bytes = nullptr;
  /// It destroys the buffer with its last copy.
  std::shared_ptr<void> owner;
};

/// The pipelines and shader objects that the driver has been asked for, by the host or by Kiln.
struct DriverObjects {
  int created = 0;
  int alive = 0;
};

/// Any message from the validation layer fails the running test, and so does an object that is left over or
/// destroyed twice.
class Gpu {
 public:
  static constexpr VkFormat format = VK_FORMAT_R32_SFLOAT;
  static constexpr VkDescriptorSetLayoutBinding result_binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                               VK_SHADER_STAGE_ALL};

  /// `features` is a chain of the extensions' structs. Neither is enabled if an extension is missing.
  Gpu(std::vector<const char*> extensions, void* features);
  ~Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  [[nodiscard]] RuntimeDesc runtime_desc() const;
  [[nodiscard]] static DriverObjects driver_objects();

  template <class Properties>
  Properties properties(VkStructureType type) const {
    Properties wanted{.sType = type};
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                    .pNext = &wanted};
    vkGetPhysicalDeviceProperties2(physical_device, &all);
    return wanted;
  }

  /// The object is destroyed with the device.
  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
              const std::type_identity_t<Info>& info) {
    Handle handle = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &handle));
    cleanups_.emplace_back([this, destroy, handle] { destroy(device, handle, nullptr); });
    return handle;
  }

  [[nodiscard]] Buffer make_buffer(VkDeviceSize size, VkBufferUsageFlags usage) const;
  [[nodiscard]] VkCommandBuffer make_command_buffer() const;
  [[nodiscard]] VkDescriptorSet make_set(VkDescriptorSetLayout layout) const;
  [[nodiscard]] VkPipeline make_pipeline(const VkComputePipelineCreateInfo& info,
                                         VkPipelineCache cache) const;
  [[nodiscard]] VkPipeline make_pipeline(const VkGraphicsPipelineCreateInfo& info,
                                         VkPipelineCache cache) const;

  /// Points an element of binding 0 at `result`.
  void write_result(VkDescriptorSet set, std::uint32_t element = 0) const;
  /// Runs `draw` in a pass over one pixel, which then becomes `result`.
  void render(VkCommandBuffer cmd, const std::function<void()>& draw) const;

  bool has_extensions = false;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  /// The frame's float, and a set that holds it at `result_binding`.
  Buffer result;
  VkDescriptorSetLayout result_layout = VK_NULL_HANDLE;
  VkDescriptorSet result_set = VK_NULL_HANDLE;

 private:
  void create_instance();
  void create_device(void* features);
  void create_picture();
  [[nodiscard]] VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const;

  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::vector<const char*> extensions_;
  std::unique_ptr<WantedFeatures> wanted_;
  VkPhysicalDeviceFeatures core_features_{.geometryShader = VK_TRUE,
                                          .tessellationShader = VK_TRUE,
                                          .shaderStorageBufferArrayDynamicIndexing = VK_TRUE};
  VkPhysicalDeviceVulkan13Features features_13_{};
  VkDeviceCreateInfo device_info_{};
  VkCommandPool command_pool_ = VK_NULL_HANDLE;
  VkDescriptorPool descriptor_pool_ = VK_NULL_HANDLE;
  VkImage picture_ = VK_NULL_HANDLE;
  VkImageView picture_view_ = VK_NULL_HANDLE;
  std::vector<std::function<void()>> cleanups_;
};

void begin_commands(VkCommandBuffer cmd, VkCommandBufferUsageFlags usage = 0);
/// Makes all that came before visible to all that follows, the host included.
void barrier(VkCommandBuffer cmd);

/// Filled triangles from no vertex buffer, for `Gpu::render`.
[[nodiscard]] VkGraphicsPipelineCreateInfo graphics_info(const PipelineRequest& request);
[[nodiscard]] VkComputePipelineCreateInfo compute_info(const PipelineRequest& request);

inline constexpr VkViewport viewport{0, 0, 1, 1, 0, 1};
inline constexpr VkRect2D scissor{{0, 0}, {1, 1}};

}  // namespace kiln::hosts
