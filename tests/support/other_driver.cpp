// A Vulkan driver that passes its work on to lavapipe, but describes a modest GPU and fails on request. The
// validation layer sits above it, and so holds Kiln to what it describes. The environment sets it up:
//
//   KILN_REAL_DRIVER     lavapipe's library
//   KILN_DRIVER_LACKS    "FORMAT FEATURES ...": format features to take away, as numbers
//   KILN_DRIVER_FAULTS   "FUNCTION N RESULT ...": every Nth call of the function gives that VkResult
//   KILN_DRIVER_TURNED   anything: the screen is on its side
//   KILN_DRIVER_WAITS    a file, until whose creation nothing fails
//   KILN_DRIVER_MODULES  a file, to which the code of each shader module is appended
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include <dlfcn.h>
#include <unistd.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

namespace {

constexpr std::string_view portability_subset = "VK_KHR_portability_subset";
constexpr int portability_features_type = 1000163000;
constexpr int portability_properties_type = 1000163001;
constexpr VkDeviceSize mebibyte = 1 << 20;

/// Its features are all booleans, and its one property is the alignment of a vertex's stride.
template <class Members>
struct Portability {
  VkBaseOutStructure header;
  Members members;
};

/// Until the next device is made.
std::atomic<bool> is_lost;

std::istringstream setting(const char* name) {
  const char* const text = std::getenv(name);
  return std::istringstream(text != nullptr ? text : "");
}

template <class Function>
Function real_export(const char* name) {
  static void* const library = dlopen(setting("KILN_REAL_DRIVER").str().c_str(), RTLD_NOW | RTLD_NODELETE);
  return reinterpret_cast<Function>(dlsym(library, name));
}

template <class Struct>
Struct* in_chain(void* chain, int type) {
  auto* link = static_cast<VkBaseOutStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Struct*>(link);
}

/// One of lavapipe's functions, which is known by the time that its replacement is handed out. Some have the
/// same type, so each has a tag.
template <class Function, auto Tag>
struct Real {
  static inline std::atomic<Function> function;
};

// What it describes. Each of these amends what the real function has just answered.

void amend(VkPhysicalDeviceProperties* properties) {
  VkPhysicalDeviceLimits& limits = properties->limits;
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  limits.minUniformBufferOffsetAlignment = limits.minStorageBufferOffsetAlignment = 256;
  limits.maxUniformBufferRange = limits.maxComputeSharedMemorySize = 16384;
  limits.maxPushConstantsSize = limits.maxComputeWorkGroupInvocations = 128;
  limits.maxComputeWorkGroupSize[0] = limits.maxComputeWorkGroupSize[1] = 128;
  limits.maxFramebufferWidth = limits.maxFramebufferHeight = 4096;
  limits.maxVertexOutputComponents = limits.maxFragmentInputComponents = 64;
  limits.maxVertexInputAttributes = limits.maxPerStageDescriptorSampledImages = 16;
  limits.maxPerStageResources = 20;
  limits.maxBoundDescriptorSets = limits.maxColorAttachments = limits.maxFragmentOutputAttachments = 4;
  limits.maxFragmentCombinedOutputResources = limits.maxPerStageDescriptorStorageBuffers = 4;
}

void amend(VkPhysicalDeviceProperties2* chain) {
  amend(&chain->properties);
  if (auto* sizes = in_chain<VkPhysicalDeviceMaintenance3Properties>(
          chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES))
    sizes->maxMemoryAllocationSize = 256 * mebibyte;
  if (auto* subgroups = in_chain<VkPhysicalDeviceSubgroupProperties>(
          chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES))
    subgroups->supportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
  if (auto* portability = in_chain<Portability<std::uint32_t>>(chain, portability_properties_type))
    portability->members = 4;
}

void amend(VkPhysicalDeviceFeatures2* chain) {
  if (auto* portability = in_chain<Portability<std::array<VkBool32, 15>>>(chain, portability_features_type))
    portability->members.fill(VK_TRUE);
}

/// As on a discrete card: little of its own memory can be mapped, and not all of the host's is coherent.
void amend(VkPhysicalDeviceMemoryProperties* memory) {
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  constexpr VkMemoryPropertyFlags coherent = visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  *memory = {
      4,
      {{local, 0}, {visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1}, {coherent, 1}, {local | coherent, 2}},
      3,
      {{32 * mebibyte, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT},
       {1024 * mebibyte, 0},
       {mebibyte, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
}
void amend(VkPhysicalDeviceMemoryProperties2* chain) { amend(&chain->memoryProperties); }
void amend(VkMemoryRequirements* needs) { needs->memoryTypeBits = 0xF; }
void amend(VkMemoryRequirements2* chain) { amend(&chain->memoryRequirements); }

/// As on Wayland, the swapchain decides the size. The window cannot be opaque.
void amend(VkSurfaceCapabilitiesKHR* surface) {
  surface->currentExtent = {UINT32_MAX, UINT32_MAX};
  surface->minImageExtent = {1, 1};
  surface->maxImageExtent = {4096, 4096};
  if (!setting("KILN_DRIVER_TURNED").str().empty())
    surface->currentTransform = VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR;
  surface->supportedTransforms |= surface->currentTransform;
  surface->supportedCompositeAlpha = VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR;
}

template <auto Tag, class Returned, class... Arguments>
auto amended(Returned (*)(Arguments...)) {
  return +[](Arguments... arguments) {
    const auto real = Real<Returned (*)(Arguments...), Tag>::function.load();
    const auto answer = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
    if constexpr (std::is_void_v<Returned>) {
      real(arguments...);
      amend(answer);
    } else {
      const VkResult result = real(arguments...);
      amend(answer);
      return result;
    }
  };
}

#define REAL(name) Real<PFN_##name, 0>::function.load()

VkFormatFeatureFlags2 lacked_by(VkFormat format) {
  std::istringstream lacks = setting("KILN_DRIVER_LACKS");
  VkFormatFeatureFlags2 features = 0;
  for (int listed = 0; lacks >> listed >> features;) {
    if (listed == format) return features;
  }
  return 0;
}

void describe_format(VkPhysicalDevice device, VkFormat format, VkFormatProperties2* chain) {
  REAL(vkGetPhysicalDeviceFormatProperties2)(device, format, chain);
  chain->formatProperties.optimalTilingFeatures &= ~lacked_by(format);
  if (auto* wide = in_chain<VkFormatProperties3>(chain, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3))
    wide->optimalTilingFeatures &= ~lacked_by(format);
}

/// As on Metal, a 1D image has one level and no depth.
VkResult describe_image(VkPhysicalDevice device, VkFormat format, VkImageType type, VkImageTiling tiling,
                        VkImageUsageFlags usage, VkImageCreateFlags flags, VkImageFormatProperties* most) {
  const VkResult result =
      REAL(vkGetPhysicalDeviceImageFormatProperties)(device, format, type, tiling, usage, flags, most);
  if (type != VK_IMAGE_TYPE_1D) return result;
  most->maxMipLevels = 1;
  return format == VK_FORMAT_D32_SFLOAT ? VK_ERROR_FORMAT_NOT_SUPPORTED : result;
}

VkResult list_extensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count,
                         VkExtensionProperties* extensions) {
  const VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(device, layer, count, extensions);
  // It takes the place of one that nothing here uses.
  for (std::uint32_t at = 0; extensions != nullptr && at < *count; ++at) {
    if (std::strcmp(extensions[at].extensionName, "VK_KHR_push_descriptor") == 0)
      extensions[at] = {"VK_KHR_portability_subset", 1};
  }
  return result;
}

VkResult create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* given,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  VkDeviceCreateInfo info = *given;
  std::vector<const char*> extensions(info.ppEnabledExtensionNames,
                                      info.ppEnabledExtensionNames + info.enabledExtensionCount);
  info.enabledExtensionCount -= std::erase(extensions, portability_subset);
  info.ppEnabledExtensionNames = extensions.data();
  is_lost = false;
  return REAL(vkCreateDevice)(physical_device, &info, allocator, device);
}

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* given,
                         const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  VkMemoryAllocateInfo info = *given;
  info.memoryTypeIndex = 0;
  return REAL(vkAllocateMemory)(device, &info, allocator, memory);
}

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::ofstream(setting("KILN_DRIVER_MODULES").str(), std::ios::binary | std::ios::app)
      .write(reinterpret_cast<const char*>(info->pCode), static_cast<std::streamsize>(info->codeSize));
  return REAL(vkCreateShaderModule)(device, info, allocator, module);
}

/// Nothing here turns a picture, so a program that promises to have done so fails.
VkResult create_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                          const VkAllocationCallbacks* allocator, VkSwapchainKHR* swapchain) {
  if (info->preTransform != VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR) return VK_ERROR_INITIALIZATION_FAILED;
  return REAL(vkCreateSwapchainKHR)(device, info, allocator, swapchain);
}

// How it fails.

struct Fault {
  explicit Fault(std::string_view function) {
    std::istringstream faults = setting("KILN_DRIVER_FAULTS");
    for (std::string name; faults >> name >> period >> result;) {
      if (name == function) return;
    }
    period = 0;
  }

  VkResult next() {
    const std::string awaited = setting("KILN_DRIVER_WAITS").str();
    if (period == 0 || (!awaited.empty() && access(awaited.c_str(), F_OK) != 0) || ++calls % period != 0)
      return VK_SUCCESS;
    if (result == VK_ERROR_DEVICE_LOST) is_lost = true;
    return static_cast<VkResult>(result);
  }

  int period = 0;
  int result = VK_SUCCESS;
  std::atomic<int> calls = 0;
};

enum class Failing : std::uint8_t {
  /// It does nothing.
  at_once,
  /// It does nothing, and neither does any call after the device is lost.
  at_once_or_lost,
  /// It does its work first, so that lavapipe is not left busy. Any call after the device is lost fails.
  afterwards_or_lost,
};

template <int Tag, Failing How, class... Arguments>
auto failing(const char* name, VkResult (*)(Arguments...)) {
  static Fault fault(name);
  return +[](Arguments... arguments) {
    const auto real = Real<VkResult (*)(Arguments...), Tag>::function.load();
    const VkResult due = How != Failing::at_once && is_lost ? VK_ERROR_DEVICE_LOST : fault.next();
    if (due != VK_SUCCESS && due != VK_SUBOPTIMAL_KHR && How != Failing::afterwards_or_lost) return due;
    const VkResult result = real(arguments...);
    return due != VK_SUCCESS && result >= VK_SUCCESS ? due : result;
  };
}

PFN_vkVoidFunction get_device_function(VkDevice device, const char* name);

/// Wraps one function in the next, so that a call can be both amended and failed.
PFN_vkVoidFunction wrap(std::string name, PFN_vkVoidFunction function) {
  if (function == nullptr) return nullptr;
  const auto is = [&](const std::string& wanted) { return name == wanted || name == wanted + "KHR"; };
#define WRAP(wanted, tag, wrapper)                                                       \
  if (is(#wanted)) {                                                                     \
    Real<PFN_##wanted, tag>::function = reinterpret_cast<PFN_##wanted>(function);        \
    function = reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##wanted>(wrapper)); \
  }
#define REPLACE(wanted, replacement) WRAP(wanted, 0, replacement)
#define AMEND(wanted) WRAP(wanted, __LINE__, amended<__LINE__>(PFN_##wanted()))
#define FAIL(wanted, how) WRAP(wanted, __LINE__, (failing<__LINE__, Failing::how>(#wanted, PFN_##wanted())))
  AMEND(vkGetBufferMemoryRequirements)
  AMEND(vkGetBufferMemoryRequirements2)
  AMEND(vkGetImageMemoryRequirements)
  AMEND(vkGetImageMemoryRequirements2)
  AMEND(vkGetPhysicalDeviceFeatures2)
  AMEND(vkGetPhysicalDeviceMemoryProperties)
  AMEND(vkGetPhysicalDeviceMemoryProperties2)
  AMEND(vkGetPhysicalDeviceProperties)
  AMEND(vkGetPhysicalDeviceProperties2)
  AMEND(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)
  REPLACE(vkAllocateMemory, allocate_memory)
  REPLACE(vkCreateDevice, create_device)
  REPLACE(vkCreateShaderModule, create_module)
  REPLACE(vkCreateSwapchainKHR, create_swapchain)
  REPLACE(vkEnumerateDeviceExtensionProperties, list_extensions)
  REPLACE(vkGetDeviceProcAddr, get_device_function)
  REPLACE(vkGetPhysicalDeviceFormatProperties2, describe_format)
  REPLACE(vkGetPhysicalDeviceImageFormatProperties, describe_image)
  FAIL(vkAllocateDescriptorSets, at_once)
  FAIL(vkAllocateMemory, at_once)
  FAIL(vkCreateBuffer, at_once)
  FAIL(vkCreateDescriptorPool, at_once)
  FAIL(vkCreateImage, at_once)
  FAIL(vkCreateImageView, at_once)
  FAIL(vkCreatePipelineLayout, at_once)
  FAIL(vkCreateSampler, at_once)
  FAIL(vkCreateShaderModule, at_once)
  FAIL(vkGetSwapchainImagesKHR, at_once)
  FAIL(vkMapMemory, at_once)
  FAIL(vkAcquireNextImageKHR, at_once_or_lost)
  FAIL(vkQueueSubmit, at_once_or_lost)
  FAIL(vkGetFenceStatus, afterwards_or_lost)
  FAIL(vkQueuePresentKHR, afterwards_or_lost)
  FAIL(vkQueueWaitIdle, afterwards_or_lost)
  FAIL(vkWaitForFences, afterwards_or_lost)
  return function;
}

PFN_vkVoidFunction get_device_function(VkDevice device, const char* name) {
  return wrap(name, REAL(vkGetDeviceProcAddr)(device, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader looks these up by name.
extern "C" {

[[gnu::visibility("default")]] VkResult vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
  return real_export<VkResult (*)(std::uint32_t*)>(__func__)(version);
}

[[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                            const char* name) {
  return wrap(name, real_export<PFN_vkGetInstanceProcAddr>(__func__)(instance, name));
}

[[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance,
                                                                                  const char* name) {
  return wrap(name, real_export<PFN_vkGetInstanceProcAddr>(__func__)(instance, name));
}
}
// NOLINTEND(readability-identifier-naming)
