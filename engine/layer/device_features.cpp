#include "engine/layer/device_features.hpp"

#include <algorithm>

namespace kiln::layer {

ExtendedDeviceInfo::ExtendedDeviceInfo(const NextInstance& instance, VkPhysicalDevice physical_device,
                                       const VkDeviceCreateInfo& given)
    : wanted_(NextInstance::find, instance.handle, physical_device, instance.api_version), info_(given) {
  const void* shared = copy_chain();
  const auto is_shared = [&](VkStructureType type) {
    return find_in_chain<VkBaseInStructure>(shared, type) != nullptr;
  };
  const auto* group = find_in_chain<VkDeviceGroupDeviceCreateInfo>(
      given.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);

  const bool may_add_stores = !is_shared(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const bool may_add_addresses =
      !is_shared(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES) &&
      !is_shared(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES) &&
      (group == nullptr || group->physicalDeviceCount < 2);
  const bool may_add_statistics =
      !is_shared(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
  std::erase_if(wanted_.features, [&](const std::string& feature) {
    return !(may_add_stores && feature.ends_with("StoresAndAtomics")) &&
           !(may_add_addresses && feature == "bufferDeviceAddress") &&
           !(may_add_statistics && feature == "pipelineExecutableInfo");
  });
  wanted_.add_to(info_);
}

const void* ExtendedDeviceInfo::copy_chain() {
  const void** pointer = &info_.pNext;
  while (*pointer != nullptr) {
    const VkStructureType type = static_cast<const VkBaseInStructure*>(*pointer)->sType;
    const Structure* structure = find_structure(type);
    if (structure == nullptr && type != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO) break;
    void* copy = copies_.copy_bytes(*pointer,
                                    structure != nullptr ? structure->size : sizeof(VkLayerDeviceCreateInfo));
    *pointer = copy;
    pointer = &static_cast<VkLayerDeviceCreateInfo*>(copy)->pNext;
  }
  return *pointer;
}

}  // namespace kiln::layer
