#include "engine/layer/device.hpp"

#include "engine/layer/base/handle_table.hpp"
#include "engine/layer/device_hooks.hpp"

namespace kiln::layer {
namespace {

HandleTable<Device, 4> devices;

bool is_of_address_extension(std::string_view name) {
  return name == "vkGetBufferDeviceAddressKHR" || name == "vkGetBufferOpaqueCaptureAddressKHR" ||
         name == "vkGetDeviceMemoryOpaqueCaptureAddressKHR";
}

}  // namespace

Device::Device(const NextInstance& instance, VkDevice handle, PFN_vkGetDeviceProcAddr get_proc_addr)
    : link(instance, handle, get_proc_addr),
      commands(link),
      set_object_name(
          reinterpret_cast<PFN_vkSetDebugUtilsObjectNameEXT>(link.function("vkSetDebugUtilsObjectNameEXT"))),
      key_(dispatch_key(handle)) {
  devices.insert(key_, this);
}

Device::~Device() { devices.erase(key_); }

Device* Device::of(const void* handle) { return devices.find(dispatch_key(handle)); }

PFN_vkVoidFunction Device::function(const char* name) const {
  if (hides_addresses && is_of_address_extension(name)) return nullptr;
  if (hides_statistics && std::string_view(name).starts_with("vkGetPipelineExecutable")) return nullptr;
  const PFN_vkVoidFunction next = link.function(name);
  if (next == nullptr || !attached) return next;
  if (const PFN_vkVoidFunction hook = find_device_hook(name)) return hook;
  if (const std::optional<Command> command = find_command(name)) return hook_for(*command);
  if (std::string_view(name).starts_with("vkCmd")) attached->has_unknown_commands = true;
  return next;
}

}  // namespace kiln::layer
