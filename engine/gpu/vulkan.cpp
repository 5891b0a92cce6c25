#include "engine/gpu/vulkan.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace kiln::gpu {
namespace {

std::string cause_of(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "the host is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return "the device is out of memory";
    case VK_ERROR_TOO_MANY_OBJECTS:
      return "the device allows no more of them";
    case VK_ERROR_DEVICE_LOST:
      return "the device was lost. A shader may have run too long or read out of bounds, or the driver was "
             "reset";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return "no Vulkan driver is installed";
    case VK_ERROR_LAYER_NOT_PRESENT:
      return "the Khronos validation layer is not installed";
    case VK_ERROR_SURFACE_LOST_KHR:
      return "the window was lost";
    default:
      return fmt::format("VkResult {}", static_cast<int>(result));
  }
}

}  // namespace

Result<void> check(VkResult result, std::string_view action) {
  if (result >= VK_SUCCESS) return {};
  return fail(result == VK_ERROR_DEVICE_LOST ? codes::device_lost : codes::vulkan_error,
              fmt::format("cannot {}: {}", action, cause_of(result)));
}

Result<Vulkan> Vulkan::load(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                            VkPhysicalDevice physical_device, VkDevice device, std::uint32_t api_version) {
  if (get_instance_proc_addr == nullptr || instance == VK_NULL_HANDLE || physical_device == VK_NULL_HANDLE ||
      device == VK_NULL_HANDLE) {
    return fail(codes::no_device,
                "pipelines need get_instance_proc_addr, instance, physical_device and device");
  }
  Vulkan vk{.physical_device = physical_device, .device = device};
#define KILN_LOAD(name) \
  vk.name = reinterpret_cast<PFN_vk##name>(get_instance_proc_addr(instance, "vk" #name));
  KILN_INSTANCE_FUNCTIONS(KILN_LOAD)
#undef KILN_LOAD
#define KILN_LOAD(name) vk.name = reinterpret_cast<PFN_vk##name>(vk.GetDeviceProcAddr(device, "vk" #name));
  KILN_DEVICE_FUNCTIONS(KILN_LOAD)
#undef KILN_LOAD

  vk.GetPhysicalDeviceProperties(physical_device, &vk.properties);
  vk.GetPhysicalDeviceMemoryProperties(physical_device, &vk.memory);
  vk.api_version = std::min(api_version, vk.properties.apiVersion);
  if (vk.api_version < VK_API_VERSION_1_1) return vk;

  vk.subgroups.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES;
  VkPhysicalDeviceMaintenance3Properties sizes{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, .pNext = &vk.subgroups};
  VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &sizes};
  vk.GetPhysicalDeviceProperties2(physical_device, &chain);
  vk.largest_allocation = sizes.maxMemoryAllocationSize;
  return vk;
}

void Vulkan::load_mesh_limits() {
  mesh.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT;
  VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &mesh};
  GetPhysicalDeviceProperties2(physical_device, &chain);
}

}  // namespace kiln::gpu
