#include "engine/layer/base/next.hpp"

#include "engine/layer/base/handle_table.hpp"

namespace kiln::layer {
namespace {

HandleTable<NextInstance, 4> next_instances;
HandleTable<DeviceLink, 4> device_links;

PFN_vkVoidFunction VKAPI_CALL find_next_device_function(VkDevice device, const char* name) {
  return DeviceLink::of(device)->function(name);
}

}  // namespace

NextInstance::NextInstance(VkInstance instance, PFN_vkGetInstanceProcAddr its_get_proc_addr,
                           std::uint32_t its_api_version)
    : handle(instance), get_proc_addr(its_get_proc_addr), api_version(its_api_version) {
#define KILN_NAME(name) "vk" #name,
  for (const char* name :
       {KILN_INSTANCE_FUNCTIONS(KILN_NAME) "vkDestroyInstance", "vkEnumerateDeviceExtensionProperties",
        "vkGetPhysicalDeviceFeatures", "vkGetPhysicalDeviceFeatures2",
        "vkGetPhysicalDeviceQueueFamilyProperties", "vkGetPhysicalDeviceSurfaceCapabilitiesKHR",
        "vkSetDebugUtilsObjectNameEXT", "vkCmdBeginDebugUtilsLabelEXT", "vkCmdEndDebugUtilsLabelEXT",
        "vkCmdInsertDebugUtilsLabelEXT"})
    functions_[name] = get_proc_addr(instance, name);
#undef KILN_NAME
  functions_["vkGetDeviceProcAddr"] = reinterpret_cast<PFN_vkVoidFunction>(find_next_device_function);
  key_ = dispatch_key(instance);
  next_instances.insert(key_, this);
}

NextInstance::~NextInstance() { next_instances.erase(key_); }

NextInstance* NextInstance::of(const void* handle) { return next_instances.find(dispatch_key(handle)); }

PFN_vkVoidFunction NextInstance::find(VkInstance instance, const char* name) {
  return of(instance)->function(name);
}

DeviceLink::DeviceLink(const NextInstance& its_instance, VkDevice device,
                       PFN_vkGetDeviceProcAddr get_proc_addr)
    : instance(its_instance), handle(device), key_(dispatch_key(device)), get_proc_addr_(get_proc_addr) {
  device_links.insert(key_, this);
}

DeviceLink::~DeviceLink() { device_links.erase(key_); }

DeviceLink* DeviceLink::of(const void* handle) { return device_links.find(dispatch_key(handle)); }

PFN_vkVoidFunction DeviceLink::function(const char* name) const {
  const PFN_vkVoidFunction found = get_proc_addr_(handle, name);
  // These belong to an instance extension, which the loader serves where the driver does not.
  const bool is_debug_utils = std::string_view(name).find("DebugUtils") != std::string_view::npos;
  return found == nullptr && is_debug_utils ? instance.function(name) : found;
}

Result<Next> Next::load(const DeviceLink& link, VkPhysicalDevice physical_device,
                        PFN_vkSetDeviceLoaderData set_loader_data) {
  const NextInstance& instance = link.instance;
  Next next;
  KILN_TRY(static_cast<gpu::Vulkan&>(next),
           gpu::Vulkan::load(NextInstance::find, instance.handle, physical_device, link.handle,
                             instance.api_version));
  next.link = &link;
  next.set_loader_data = set_loader_data;
#define KILN_LOAD(name) next.name = reinterpret_cast<decltype(next.name)>(link.function("vk" #name));
  KILN_LAYER_DEVICE_FUNCTIONS(KILN_LOAD)
  KILN_LOAD(CreateShadersEXT)
  KILN_LOAD(DestroyShaderEXT)
#undef KILN_LOAD

  const auto list_families = instance.function<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(
      "vkGetPhysicalDeviceQueueFamilyProperties");
  std::uint32_t count = 0;
  list_families(physical_device, &count, nullptr);
  next.families.resize(count);
  list_families(physical_device, &count, next.families.data());
  return next;
}

}  // namespace kiln::layer
