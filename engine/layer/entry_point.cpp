// Where the loader enters the layer, and where instances and devices come and go.
#include <kiln/utf8_path.hpp>

#include "engine/gpu/device_target.hpp"
#include "engine/layer/device.hpp"
#include "engine/layer/device_features.hpp"
#include "engine/layer/device_hooks.hpp"
#include "shadergen/platform/guest.hpp"
#include "shadergen/platform/this_program.hpp"

namespace kiln::layer {
namespace {

struct Instance : NextInstance {
  using NextInstance::NextInstance;

  [[nodiscard]] static Instance* of(const void* handle) {
    return static_cast<Instance*>(NextInstance::of(handle));
  }

  /// Without them, the layer passes everything through.
  std::optional<Settings> settings;
};

/// The loader's structures are there for each layer to change.
template <class LoaderInfo>
LoaderInfo* find_loader_info(const void* chain, VkStructureType type, VkLayerFunction function) {
  const auto* info = find_in_chain<LoaderInfo>(chain, type);
  while (info != nullptr && info->function != function) info = find_in_chain<LoaderInfo>(info->pNext, type);
  return const_cast<LoaderInfo*>(info);
}

VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* given, const VkAllocationCallbacks* allocator,
                                    VkInstance* made) {
  auto* chain = find_loader_info<VkLayerInstanceCreateInfo>(
      given->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
  if (chain == nullptr) return VK_ERROR_INITIALIZATION_FAILED;
  const PFN_vkGetInstanceProcAddr get_proc_addr = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;

  std::optional<Settings> settings;
  guarded([&] {
    settings = settings_from_environment();
    if (settings) note_layer_loaded(*settings);
  });
  VkInstanceCreateInfo info = *given;
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO};
  if (given->pApplicationInfo != nullptr) application = *given->pApplicationInfo;
  // Device addresses take Vulkan 1.1, which only adds to 1.0. The loader deals with drivers that are older.
  if (settings && application.apiVersion < VK_API_VERSION_1_1) {
    application.apiVersion = VK_API_VERSION_1_1;
    info.pApplicationInfo = &application;
  }
  const auto create =
      reinterpret_cast<PFN_vkCreateInstance>(get_proc_addr(VK_NULL_HANDLE, "vkCreateInstance"));
  if (const VkResult result = create(&info, allocator, made); result != VK_SUCCESS) return result;

  if (guarded([&] {
        (new Instance(*made, get_proc_addr, application.apiVersion))->settings = std::move(settings);
      }))
    return VK_SUCCESS;
  reinterpret_cast<PFN_vkDestroyInstance>(get_proc_addr(*made, "vkDestroyInstance"))(*made, allocator);
  return VK_ERROR_OUT_OF_HOST_MEMORY;
}

void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  if (handle == VK_NULL_HANDLE) return;
  const Instance* instance = Instance::of(handle);
  const auto destroy = instance->function<PFN_vkDestroyInstance>("vkDestroyInstance");
  delete instance;
  destroy(handle, allocator);
}

void attach(Device& device, const Settings& settings, VkPhysicalDevice physical_device,
            const VkDeviceCreateInfo& enabled) {
  const auto* loader = find_loader_info<VkLayerDeviceCreateInfo>(
      enabled.pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LOADER_DATA_CALLBACK);
  if (loader == nullptr) return report_failure("the Vulkan loader is too old");
  Result<Next> next = Next::load(device.link, physical_device, loader->u.pfnSetDeviceLoaderData);
  if (!next) return report_failure(next.error().front().message.c_str());
  Target target = gpu::device_target(*next, next->api_version, &enabled, {});
  device.attached =
      std::make_unique<AttachedDevice>(settings, std::move(*next), device.commands, std::move(target),
                                       to_utf8(platform::executable_path().stem()));
}

VkResult VKAPI_CALL create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* given,
                                  const VkAllocationCallbacks* allocator, VkDevice* made) {
  auto* chain = find_loader_info<VkLayerDeviceCreateInfo>(
      given->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
  if (chain == nullptr) return VK_ERROR_INITIALIZATION_FAILED;
  const Instance& instance = *Instance::of(physical_device);
  const VkLayerDeviceLink link = *chain->u.pLayerInfo;
  chain->u.pLayerInfo = link.pNext;
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      link.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));

  std::optional<ExtendedDeviceInfo> extended;
  if (instance.settings) guarded([&] { extended.emplace(instance, physical_device, *given); });
  // Some loaders pass their own object in here.
  VkDevice before = *made;
  if (extended && create(physical_device, &extended->info(), allocator, made) != VK_SUCCESS) {
    extended.reset();
    *made = before;
    chain->u.pLayerInfo = link.pNext;
  }
  if (!extended) {
    if (const VkResult result = create(physical_device, given, allocator, made); result != VK_SUCCESS)
      return result;
  }

  Device* device = nullptr;
  if (!guarded([&] { device = new Device(instance, *made, link.pfnNextGetDeviceProcAddr); })) {
    reinterpret_cast<PFN_vkDestroyDevice>(link.pfnNextGetDeviceProcAddr(*made, "vkDestroyDevice"))(*made,
                                                                                                   allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
  const VkDeviceCreateInfo& enabled = extended ? extended->info() : *given;
  const auto is_added = [&](const char* extension) {
    return gpu::enables_extension(enabled, extension) && !gpu::enables_extension(*given, extension);
  };
  device->hides_addresses = is_added(VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME);
  device->hides_statistics = is_added(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  if (instance.settings) guarded([&] { attach(*device, *instance.settings, physical_device, enabled); });
  return VK_SUCCESS;
}

void VKAPI_CALL destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
  if (handle == VK_NULL_HANDLE) return;
  const Device* device = Device::of(handle);
  const auto destroy = reinterpret_cast<PFN_vkDestroyDevice>(device->link.function("vkDestroyDevice"));
  delete device;
  destroy(handle, allocator);
}

template <class Function>
PFN_vkVoidFunction untyped(Function* function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice handle, const char* text) {
  const std::string_view name = text;
  if (name == "vkGetDeviceProcAddr") return untyped(get_device_proc_addr);
  if (name == "vkDestroyDevice") return untyped(destroy_device);
  return Device::of(handle)->function(text);
}

PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle, const char* text) {
  const std::string_view name = text;
  if (name == "vkGetInstanceProcAddr") return untyped(get_instance_proc_addr);
  if (name == "vkGetDeviceProcAddr") return untyped(get_device_proc_addr);
  if (name == "vkCreateInstance") return untyped(create_instance);
  if (name == "vkDestroyInstance") return untyped(destroy_instance);
  if (name == "vkCreateDevice") return untyped(create_device);
  const Instance* instance = handle != VK_NULL_HANDLE ? Instance::of(handle) : nullptr;
  if (instance == nullptr) return nullptr;
  const PFN_vkVoidFunction next = instance->get_proc_addr(handle, text);
  // The loader asks here for the device functions of instance extensions.
  if (next == nullptr || name.find("DebugUtils") == std::string_view::npos) return next;
  if (const std::optional<Command> command = find_command(name)) return hook_for(*command);
  const PFN_vkVoidFunction hook = find_device_hook(name);
  return hook != nullptr ? hook : next;
}

}  // namespace
}  // namespace kiln::layer

// The one symbol that the layer exports.
// NOLINTBEGIN(readability-identifier-naming): vk_layer.h gives the names.
extern "C" VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  // NOLINTEND(readability-identifier-naming)
  constexpr std::uint32_t version = 2;
  if (pVersionStruct->loaderLayerInterfaceVersion < version) return VK_ERROR_INITIALIZATION_FAILED;
  static std::once_flag once;
  std::call_once(once, [] {
    // The loader closes a layer with each instance, but its tables and its handler for exit are the
    // process's.
    kiln::platform::keep_this_library_loaded();
    kiln::layer::guarded(kiln::platform::prefer_own_libraries);
  });
  pVersionStruct->loaderLayerInterfaceVersion = version;
  pVersionStruct->pfnGetInstanceProcAddr = kiln::layer::get_instance_proc_addr;
  pVersionStruct->pfnGetDeviceProcAddr = kiln::layer::get_device_proc_addr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
