#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <kiln/wanted_features.hpp>

#include "engine/gpu/device_target.hpp"

namespace kiln {
namespace {

struct CoreFeature {
  const char* name;
  VkBool32 VkPhysicalDeviceFeatures::* member;
};

constexpr std::array wanted_core_features{
    CoreFeature{"fragmentStoresAndAtomics", &VkPhysicalDeviceFeatures::fragmentStoresAndAtomics},
    CoreFeature{"vertexPipelineStoresAndAtomics", &VkPhysicalDeviceFeatures::vertexPipelineStoresAndAtomics},
    CoreFeature{"independentBlend", &VkPhysicalDeviceFeatures::independentBlend}};
constexpr const char* address_feature = "bufferDeviceAddress";
constexpr const char* address_extension = VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME;
constexpr const char* library_feature = "graphicsPipelineLibrary";
constexpr const char* library_extension = VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME;
constexpr const char* statistics_feature = "pipelineExecutableInfo";
constexpr const char* statistics_extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;

/// Vulkan's create infos point at const structs, though hosts fill theirs in.
template <class Struct>
Struct* find_chained(const VkDeviceCreateInfo& info, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(info.pNext);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Struct*>(const_cast<VkBaseInStructure*>(link));
}

bool offers_extension(PFN_vkEnumerateDeviceExtensionProperties enumerate, VkPhysicalDevice device,
                      std::string_view name) {
  std::uint32_t count = 0;
  enumerate(device, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  enumerate(device, nullptr, &count, offered.data());
  return std::ranges::any_of(offered, [&](const auto& extension) { return extension.extensionName == name; });
}

}  // namespace

WantedFeatures::WantedFeatures(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                               VkPhysicalDevice physical_device, std::uint32_t api_version) {
#define KILN_FUNCTION(name) reinterpret_cast<PFN_##name>(get_instance_proc_addr(instance, #name))
  VkPhysicalDeviceFeatures offered;
  KILN_FUNCTION(vkGetPhysicalDeviceFeatures)(physical_device, &offered);
  for (const CoreFeature& feature : wanted_core_features) {
    if (offered.*feature.member == VK_TRUE) features.emplace_back(feature.name);
  }

  VkPhysicalDeviceProperties properties;
  KILN_FUNCTION(vkGetPhysicalDeviceProperties)(physical_device, &properties);
  const std::uint32_t version = std::min(api_version, properties.apiVersion);
  const bool is_core = version >= VK_API_VERSION_1_2;
  if (version < VK_API_VERSION_1_1) return;
  const auto enumerate = KILN_FUNCTION(vkEnumerateDeviceExtensionProperties);
  VkPhysicalDeviceFeatures2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  if (is_core || offers_extension(enumerate, physical_device, address_extension))
    addresses.pNext = std::exchange(chain.pNext, &addresses);
  if (offers_extension(enumerate, physical_device, library_extension))
    libraries.pNext = std::exchange(chain.pNext, &libraries);
  if (offers_extension(enumerate, physical_device, statistics_extension))
    statistics.pNext = std::exchange(chain.pNext, &statistics);
  KILN_FUNCTION(vkGetPhysicalDeviceFeatures2)(physical_device, &chain);
#undef KILN_FUNCTION

  if (addresses.bufferDeviceAddress == VK_TRUE) {
    features.emplace_back(address_feature);
    if (!is_core) extensions.emplace_back(address_extension);
  }
  if (libraries.graphicsPipelineLibrary == VK_TRUE) {
    features.emplace_back(library_feature);
    extensions.insert(extensions.end(), {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME, library_extension});
  }
  if (statistics.pipelineExecutableInfo == VK_TRUE) {
    features.emplace_back(statistics_feature);
    extensions.emplace_back(statistics_extension);
  }
}

void WantedFeatures::add_to(VkDeviceCreateInfo& info) {
  add_core_features(info);
  // The older extension of that name rules the feature out.
  if (std::ranges::count(features, address_feature) != 0 &&
      !gpu::enables_extension(info, VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME))
    add_device_addresses(info);
  if (std::ranges::count(features, library_feature) != 0) add_pipeline_libraries(info);
  if (std::ranges::count(features, statistics_feature) != 0) add_statistics(info);
}

void WantedFeatures::add_core_features(VkDeviceCreateInfo& info) {
  auto* chained = find_chained<VkPhysicalDeviceFeatures2>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  if (chained == nullptr) {
    if (info.pEnabledFeatures != nullptr) core_ = *info.pEnabledFeatures;
    info.pEnabledFeatures = &core_;
  }
  VkPhysicalDeviceFeatures& enabled = chained != nullptr ? chained->features : core_;
  for (const CoreFeature& feature : wanted_core_features) {
    if (std::ranges::count(features, feature.name) != 0) enabled.*feature.member = VK_TRUE;
  }
}

void WantedFeatures::add_device_addresses(VkDeviceCreateInfo& info) {
  constexpr auto type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES;
  if (auto* all = find_chained<VkPhysicalDeviceVulkan12Features>(
          info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)) {
    all->bufferDeviceAddress = VK_TRUE;
  } else if (auto* own = find_chained<VkPhysicalDeviceBufferDeviceAddressFeatures>(info, type)) {
    own->bufferDeviceAddress = VK_TRUE;
  } else {
    addresses_ = {.sType = type, .pNext = const_cast<void*>(info.pNext), .bufferDeviceAddress = VK_TRUE};
    info.pNext = &addresses_;
  }
  add_extensions(info, {address_extension});
}

void WantedFeatures::add_pipeline_libraries(VkDeviceCreateInfo& info) {
  constexpr auto type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT;
  if (auto* own = find_chained<VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT>(info, type)) {
    own->graphicsPipelineLibrary = VK_TRUE;
  } else {
    libraries_ = {.sType = type, .pNext = const_cast<void*>(info.pNext), .graphicsPipelineLibrary = VK_TRUE};
    info.pNext = &libraries_;
  }
  add_extensions(info, {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME, library_extension});
}

void WantedFeatures::add_statistics(VkDeviceCreateInfo& info) {
  constexpr auto type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR;
  if (auto* own = find_chained<VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(info, type)) {
    own->pipelineExecutableInfo = VK_TRUE;
  } else {
    statistics_ = {.sType = type, .pNext = const_cast<void*>(info.pNext), .pipelineExecutableInfo = VK_TRUE};
    info.pNext = &statistics_;
  }
  add_extensions(info, {statistics_extension});
}

/// Adds those of them that are wanted, and not there yet.
void WantedFeatures::add_extensions(VkDeviceCreateInfo& info, std::initializer_list<const char*> names) {
  std::vector<const char*> all(info.ppEnabledExtensionNames,
                               info.ppEnabledExtensionNames + info.enabledExtensionCount);
  for (const char* name : names) {
    if (std::ranges::count(extensions, name) != 0 && !gpu::enables_extension(info, name)) all.push_back(name);
  }
  extension_names_ = std::move(all);
  info.ppEnabledExtensionNames = extension_names_.data();
  info.enabledExtensionCount = static_cast<std::uint32_t>(extension_names_.size());
}

}  // namespace kiln
