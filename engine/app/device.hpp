// The Vulkan instance and device of Kiln's own programs.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <kiln/runtime.hpp>

#include "engine/gpu/vulkan.hpp"

namespace kiln::app {

struct DeviceDesc {
  /// Part of a device's name, in any letter case. Empty takes the most capable.
  std::string name;
  /// Turns on the Khronos validation layer with synchronization checks. It is called from any thread.
  std::function<void(const Diagnostic&)> on_validation_message;
  /// For a window: the extensions that its surface needs, and a function that makes it.
  std::vector<const char*> instance_extensions;
  std::function<Result<VkSurfaceKHR>(VkInstance)> create_surface;
};

/// A Vulkan 1.3 device with one queue, and all of its core features and shader extensions enabled. volk's
/// functions are global, but they go through the loader, so several devices can exist at once.
class Device {
 public:
  /// Fails with "no-device".
  [[nodiscard]] static Result<std::unique_ptr<Device>> create(DeviceDesc desc);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] const gpu::Vulkan& vk() const { return vk_; }
  [[nodiscard]] VkQueue queue() const { return queue_; }
  [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
  [[nodiscard]] VkSurfaceKHR surface() const { return surface_; }
  [[nodiscard]] const Target& target() const { return target_; }

  /// Describes a Runtime on this device.
  [[nodiscard]] RuntimeDesc runtime_desc() const;

 private:
  explicit Device(DeviceDesc desc) : desc_(std::move(desc)) {}

  Result<void> create_instance();
  Result<void> choose_physical_device();
  Result<void> create_device(bool with_ray_queries);

  DeviceDesc desc_;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  VkSurfaceKHR surface_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device_ = VK_NULL_HANDLE;
  std::uint32_t queue_family_ = 0;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  gpu::Vulkan vk_;
  Target target_;
};

}  // namespace kiln::app
