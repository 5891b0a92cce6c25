#pragma once

#include "engine/layer/attached_device.hpp"

namespace kiln::layer {

/// Any device of the program's.
class Device {
 public:
  Device(const NextInstance& instance, VkDevice handle, PFN_vkGetDeviceProcAddr get_proc_addr);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  /// From the device, or one of its queues or command buffers.
  [[nodiscard]] static Device* of(const void* handle);

  /// What the program is given for that name.
  [[nodiscard]] PFN_vkVoidFunction function(const char* name) const;

  DeviceLink link;
  DeviceCommands commands;
  PFN_vkSetDebugUtilsObjectNameEXT set_object_name;
  /// Kiln has enabled VK_KHR_buffer_device_address, and the program has not.
  bool hides_addresses = false;
  /// The same for VK_KHR_pipeline_executable_properties.
  bool hides_statistics = false;
  /// Null if Kiln does not follow it.
  std::unique_ptr<AttachedDevice> attached;

 private:
  const void* key_;
};

}  // namespace kiln::layer
