// It serves one instance at a time, and takes all its devices to have the same functions.
#include <cstdlib>
#include <string_view>

#include <vulkan/vk_layer.h>

#include "tests/engine/layer/spy.hpp"

namespace {

using kiln::attach_test::Spy;

Spy* spy = nullptr;
PFN_vkGetInstanceProcAddr next_instance_function = nullptr;
PFN_vkGetDeviceProcAddr next_device_function = nullptr;
template <class Function>
std::atomic<Function> next = nullptr;

template <class LoaderInfo>
LoaderInfo* find_link(const void* chain, VkStructureType type) {
  const auto* info = static_cast<const LoaderInfo*>(chain);
  while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
    chain = info->pNext;
    info = static_cast<const LoaderInfo*>(chain);
  }
  return const_cast<LoaderInfo*>(info);
}

template <class Info>
VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count, const Info* infos,
                          const VkAllocationCallbacks* allocator, VkPipeline* made) {
  if (spy->refuses_pipelines) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  spy->pipelines_created += static_cast<int>(count);
  spy->alive += static_cast<int>(count);
  spy->is_creating_pipeline = true;
  const VkResult result =
      next<decltype(&create_pipelines<Info>)>.load()(device, cache, count, infos, allocator, made);
  spy->is_creating_pipeline = false;
  return result;
}

template <class Info, class Handle>
VkResult create(VkDevice device, const Info* info, const VkAllocationCallbacks* allocator, Handle* made) {
  ++spy->alive;
  if (std::is_same_v<Handle, VkCommandPool>) ++spy->command_pools_created;
  return next<decltype(&create<Info, Handle>)>.load()(device, info, allocator, made);
}

template <class Handle>
void destroy(VkDevice device, Handle handle, const VkAllocationCallbacks* allocator) {
  if (handle != VK_NULL_HANDLE) --spy->alive;
  next<decltype(&destroy<Handle>)>.load()(device, handle, allocator);
}

template <class Function>
PFN_vkVoidFunction interpose(PFN_vkVoidFunction found, Function ours) {
  next<Function> = reinterpret_cast<Function>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(ours);
}

PFN_vkVoidFunction find_device_function(VkDevice device, const char* text) {
  const std::string_view name = text;
  if (name == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(find_device_function);
  const PFN_vkVoidFunction found = next_device_function(device, text);
#define INTERPOSE(call, ours) \
  if (name == #call) return interpose<PFN_##call>(found, ours)
  INTERPOSE(vkCreateComputePipelines, create_pipelines);
  INTERPOSE(vkCreateGraphicsPipelines, create_pipelines);
  INTERPOSE(vkDestroyPipeline, destroy);
  INTERPOSE(vkCreateCommandPool, create);
  INTERPOSE(vkDestroyCommandPool, destroy);
  INTERPOSE(vkCreateQueryPool, create);
  INTERPOSE(vkDestroyQueryPool, destroy);
  INTERPOSE(vkCreateFence, create);
  INTERPOSE(vkDestroyFence, destroy);
#undef INTERPOSE
  return found;
}

VkInstance the_instance = VK_NULL_HANDLE;

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* made) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  spy = reinterpret_cast<Spy*>(std::strtoull(std::getenv(Spy::variable), nullptr, 10));
  auto* link =
      find_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  const auto call =
      reinterpret_cast<PFN_vkCreateInstance>(next_instance_function(nullptr, "vkCreateInstance"));
  const VkResult result = call(info, allocator, made);
  the_instance = *made;
  return result;
}

VkResult create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* made) {
  auto* link = find_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  for (const auto* one = static_cast<const VkBaseInStructure*>(info->pNext); one != nullptr;
       one = one->pNext) {
    if (spy->refuses_addresses &&
        one->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES)
      return VK_ERROR_FEATURE_NOT_PRESENT;
  }
  const auto call =
      reinterpret_cast<PFN_vkCreateDevice>(next_instance_function(the_instance, "vkCreateDevice"));
  return call(physical_device, info, allocator, made);
}

PFN_vkVoidFunction find_instance_function(VkInstance instance, const char* text) {
  const std::string_view name = text;
  if (name == "vkGetInstanceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(find_instance_function);
  if (name == "vkCreateInstance") return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
  if (name == "vkCreateDevice") return reinterpret_cast<PFN_vkVoidFunction>(create_device);
  return instance != VK_NULL_HANDLE ? next_instance_function(instance, text) : nullptr;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* negotiation) {
  negotiation->pfnGetInstanceProcAddr = find_instance_function;
  negotiation->pfnGetDeviceProcAddr = find_device_function;
  negotiation->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
