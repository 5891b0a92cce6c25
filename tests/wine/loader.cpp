// A Vulkan loader for the tests under Wine, whose own vulkan-1.dll refuses every layer. This one chains the
// Windows layers that the environment or the program names above Wine's driver, by Khronos's loader-layer
// interface. The validation layer is Linux's, and is loaded beneath Wine, so here a request for it is only
// accepted.
#define VK_NO_PROTOTYPES
#define VK_USE_PLATFORM_WIN32_KHR

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#include <nlohmann/json.hpp>
#include <vulkan/vk_layer.h>
#include <vulkan/vulkan.h>

#define EXPORTED extern "C" __declspec(dllexport)
#define TOP(object, name) as<PFN_##name>(dispatch_of(object).top.at(#name))
#define DRIVER(name) as<PFN_##name>(GetProcAddress(LoadLibraryW(L"winevulkan.dll"), #name))

namespace {

namespace fs = std::filesystem;
using Functions = std::unordered_map<std::string_view, PFN_vkVoidFunction>;

struct Layer {
  PFN_vkGetInstanceProcAddr instance_function = nullptr;
  PFN_vkGetDeviceProcAddr device_function = nullptr;
};

/// What the first word of each dispatchable object points to. Layers take that address as their key.
struct Dispatch {
  std::vector<Layer> chain;  ///< From the program down. The last is the driver.
  Functions top;
};

template <class To, class From>
To as(From function) {
  return reinterpret_cast<To>(reinterpret_cast<void (*)()>(function));
}

Dispatch& dispatch_of(void* object) { return **static_cast<Dispatch**>(object); }

template <class Parent>
VkResult adopt(Parent parent, void* object) {
  *static_cast<Dispatch**>(object) = &dispatch_of(parent);
  return VK_SUCCESS;
}

/// The table of the object that this thread is creating.
thread_local Dispatch* being_made = nullptr;

template <class Info>
Info without_loader_structures(Info info) {
  for (auto* link = reinterpret_cast<VkBaseOutStructure*>(&info); link->pNext != nullptr;) {
    if (link->pNext->sType == VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
        link->pNext->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO) {
      link->pNext = link->pNext->pNext;
    } else {
      link = link->pNext;
    }
  }
  info.enabledLayerCount = 0;
  return info;
}

VkResult create_driver_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                VkInstance* instance) {
  const VkInstanceCreateInfo plain = without_loader_structures(*info);
  const VkResult result = DRIVER(vkCreateInstance)(&plain, allocator, instance);
  if (result != VK_SUCCESS) return result;
  *reinterpret_cast<Dispatch**>(*instance) = being_made;
  std::uint32_t count = 0;
  DRIVER(vkEnumeratePhysicalDevices)(*instance, &count, nullptr);
  std::vector<VkPhysicalDevice> devices(count);
  DRIVER(vkEnumeratePhysicalDevices)(*instance, &count, devices.data());
  for (VkPhysicalDevice device : devices) adopt(*instance, device);
  return result;
}

VkResult create_driver_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkDevice* device) {
  const VkDeviceCreateInfo plain = without_loader_structures(*info);
  const VkResult result = DRIVER(vkCreateDevice)(physical_device, &plain, allocator, device);
  if (result == VK_SUCCESS) *reinterpret_cast<Dispatch**>(*device) = being_made;
  return result;
}

PFN_vkVoidFunction driver_instance_function(VkInstance instance, const char* name) {
  if (name == std::string_view("vkCreateInstance")) return as<PFN_vkVoidFunction>(&create_driver_instance);
  if (name == std::string_view("vkCreateDevice")) return as<PFN_vkVoidFunction>(&create_driver_device);
  return DRIVER(vkGetInstanceProcAddr)(instance, name);
}

std::vector<std::wstring> list_in(const wchar_t* variable) {
  std::wstring text(32767, L'\0');
  text.resize(GetEnvironmentVariableW(variable, text.data(), static_cast<DWORD>(text.size())));
  std::vector<std::wstring> items;
  std::wistringstream stream(text);
  for (std::wstring item; std::getline(stream, item, L';');) items.push_back(item);
  return items;
}

/// Empty if the layer has no manifest.
fs::path library_of(const std::string& layer) {
  std::vector<std::wstring> folders = list_in(L"VK_LAYER_PATH");
  if (folders.empty()) folders = list_in(L"VK_ADD_LAYER_PATH");
  for (const fs::path folder : folders) {
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
      if (file.extension() != ".json") continue;
      auto manifest = nlohmann::json::parse(std::ifstream(file));
      if (manifest["layer"]["name"] != layer) continue;
      const auto path = manifest["layer"]["library_path"].get<std::string>();
      return folder / std::u8string(path.begin(), path.end());
    }
  }
  return {};
}

bool add_layer(const std::string& name, std::vector<Layer>& chain) {
  const auto negotiate = as<PFN_vkNegotiateLoaderLayerInterfaceVersion>(
      GetProcAddress(LoadLibraryW(library_of(name).c_str()), "vkNegotiateLoaderLayerInterfaceVersion"));
  VkNegotiateLayerInterface agreed{.sType = LAYER_NEGOTIATE_INTERFACE_STRUCT,
                                   .loaderLayerInterfaceVersion = 2};
  if (negotiate == nullptr || negotiate(&agreed) != VK_SUCCESS) return false;
  chain.push_back({agreed.pfnGetInstanceProcAddr, agreed.pfnGetDeviceProcAddr});
  return true;
}

/// Empty if a layer is missing.
std::vector<Layer> load_chain(const VkInstanceCreateInfo& info) {
  const std::string validation = "VK_LAYER_KHRONOS_validation";
  std::vector<std::string> names;
  for (const fs::path name : list_in(L"VK_INSTANCE_LAYERS")) names.push_back(name.string());
  const bool validates = !list_in(L"KILN_LAYERS_BENEATH_WINE").empty();
  for (const char* name : std::span(info.ppEnabledLayerNames, info.enabledLayerCount)) {
    if (std::ranges::count(names, name) == 0) names.emplace_back(name);
  }
  std::vector<Layer> chain;
  for (const std::string& name : names) {
    if (name == validation ? !validates : !add_layer(name, chain)) return {};
  }
  chain.push_back({driver_instance_function, DRIVER(vkGetDeviceProcAddr)});
  return chain;
}

extern const Functions trampolines;

}  // namespace

EXPORTED VkResult vkCreateInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                   VkInstance* instance) {
  const std::vector<Layer> chain = load_chain(*info);
  if (chain.empty()) return VK_ERROR_LAYER_NOT_PRESENT;
  std::vector<VkLayerInstanceLink> links(chain.size());
  for (std::size_t at = 1; at < chain.size(); ++at) links[at - 1] = {&links[at], chain[at].instance_function};
  const auto type = VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO;
  VkLayerInstanceCreateInfo callback{
      type, info->pNext, VK_LOADER_DATA_CALLBACK, {.pfnSetInstanceLoaderData = adopt<VkInstance>}};
  VkLayerInstanceCreateInfo link{type, &callback, VK_LAYER_LINK_INFO, {.pLayerInfo = links.data()}};
  VkInstanceCreateInfo linked = *info;
  linked.pNext = &link;

  // Tables are never freed, so no key is ever used twice.
  Dispatch& dispatch = *(being_made = new Dispatch{chain});
  const PFN_vkGetInstanceProcAddr find = chain.front().instance_function;
  const VkResult result =
      as<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"))(&linked, allocator, instance);
  if (result != VK_SUCCESS) return result;
  for (const auto& [name, unused] : trampolines) dispatch.top[name] = find(*instance, name.data());
  return result;
}

EXPORTED VkResult vkCreateDevice(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* info,
                                 const VkAllocationCallbacks* allocator, VkDevice* device) {
  const std::vector<Layer>& chain = dispatch_of(physical_device).chain;
  std::vector<VkLayerDeviceLink> links(chain.size());
  for (std::size_t at = 1; at < chain.size(); ++at) {
    links[at - 1] = {&links[at], chain[at].instance_function, chain[at].device_function};
  }
  const auto type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
  VkLayerDeviceCreateInfo callback{
      type, info->pNext, VK_LOADER_DATA_CALLBACK, {.pfnSetDeviceLoaderData = adopt<VkDevice>}};
  VkLayerDeviceCreateInfo link{type, &callback, VK_LAYER_LINK_INFO, {.pLayerInfo = links.data()}};
  VkDeviceCreateInfo linked = *info;
  linked.pNext = &link;

  Dispatch& dispatch = *(being_made = new Dispatch{chain});
  const VkResult result = TOP(physical_device, vkCreateDevice)(physical_device, &linked, allocator, device);
  if (result != VK_SUCCESS) return result;
  for (const auto& [name, unused] : trampolines)
    dispatch.top[name] = chain.front().device_function(*device, name.data());
  return result;
}

// As with Khronos's loader, queues and command buffers get their key only once every layer has returned.

EXPORTED void vkGetDeviceQueue(VkDevice device, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
  TOP(device, vkGetDeviceQueue)(device, family, index, queue);
  adopt(device, *queue);
}

EXPORTED void vkGetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  TOP(device, vkGetDeviceQueue2)(device, info, queue);
  adopt(device, *queue);
}

EXPORTED VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo* info,
                                           VkCommandBuffer* buffers) {
  const VkResult result = TOP(device, vkAllocateCommandBuffers)(device, info, buffers);
  if (result != VK_SUCCESS) return result;
  for (VkCommandBuffer buffer : std::span(buffers, info->commandBufferCount)) adopt(device, buffer);
  return result;
}

EXPORTED VkResult vkEnumerateInstanceVersion(std::uint32_t* version) {
  return DRIVER(vkEnumerateInstanceVersion)(version);
}

EXPORTED VkResult vkEnumerateInstanceLayerProperties(std::uint32_t* count, VkLayerProperties* layers) {
  return DRIVER(vkEnumerateInstanceLayerProperties)(count, layers);
}

EXPORTED VkResult vkEnumerateInstanceExtensionProperties(const char* layer, std::uint32_t* count,
                                                         VkExtensionProperties* extensions) {
  return DRIVER(vkEnumerateInstanceExtensionProperties)(layer, count, extensions);
}

EXPORTED PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char* name) {
  const PFN_vkVoidFunction top = dispatch_of(device).chain.front().device_function(device, name);
  return top != nullptr && trampolines.contains(name) ? trampolines.at(name) : top;
}

EXPORTED PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction known = driver_instance_function(instance, name);
  return known != nullptr && trampolines.contains(name) ? trampolines.at(name) : known;
}

#include "trampolines.inc"
