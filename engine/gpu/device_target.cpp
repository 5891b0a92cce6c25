#include "engine/gpu/device_target.hpp"

#include <algorithm>

#include "shadergen/target/registry.hpp"

namespace kiln::gpu {
namespace {

/// A struct that holds only VkBool32 members after its header. Types are plain numbers, so that structs newer
/// than the Vulkan headers of this build are understood too.
struct FeatureStruct {
  std::int32_t type;
  /// In order, each followed by a space.
  std::string_view members;
};

constexpr FeatureStruct feature_structs[] = {
#include "engine/gpu/generated/feature_structs.inc"
};

using Names = std::vector<std::string>;

void add_set_flags(std::string_view members, const void* flags, Names& names) {
  for (const auto* flag = static_cast<const VkBool32*>(flags); !members.empty(); ++flag) {
    const std::size_t length = members.find(' ');
    if (*flag != VK_FALSE) names.emplace_back(members.substr(0, length));
    members.remove_prefix(length + 1);
  }
}

void add_features(VkStructureType type, const void* flags, Names& names) {
  const auto* known = std::ranges::find(feature_structs, type, &FeatureStruct::type);
  if (known != std::end(feature_structs)) add_set_flags(known->members, flags, names);
}

void add_enabled(const VkDeviceCreateInfo& device, Names& names) {
  names.insert(names.end(), device.ppEnabledExtensionNames,
               device.ppEnabledExtensionNames + device.enabledExtensionCount);
  if (device.pEnabledFeatures != nullptr)
    add_features(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, device.pEnabledFeatures, names);
  for (const auto* link = static_cast<const VkBaseInStructure*>(device.pNext); link != nullptr;
       link = link->pNext)
    add_features(link->sType, link + 1, names);
}

void add_subgroup_operations(const Vulkan& vk, Names& names) {
  VkSubgroupFeatureFlags bit = VK_SUBGROUP_FEATURE_BASIC_BIT;
  for (const char* kind :
       {"BASIC", "VOTE", "ARITHMETIC", "BALLOT", "SHUFFLE", "SHUFFLE_RELATIVE", "CLUSTERED", "QUAD"}) {
    if ((vk.subgroups.supportedOperations & bit) != 0)
      names.push_back(std::string("VK_SUBGROUP_FEATURE_") + kind + "_BIT");
    bit <<= 1;
  }
}

void add_float_controls(const Vulkan& vk, Names& names) {
  VkPhysicalDeviceFloatControlsProperties floats{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &floats};
  vk.GetPhysicalDeviceProperties2(vk.physical_device, &properties);

  std::string members;
  for (const char* control : {"SignedZeroInfNanPreserve", "DenormPreserve", "DenormFlushToZero",
                              "RoundingModeRTE", "RoundingModeRTZ"}) {
    for (const char* width : {"16 ", "32 ", "64 "})
      members += std::string("shader") + control + "Float" + width;
  }
  add_set_flags(members, &floats.shaderSignedZeroInfNanPreserveFloat16, names);
}

}  // namespace

Target device_target(const Vulkan& vk, std::uint32_t api_version, const VkDeviceCreateInfo* enabled,
                     std::vector<std::string> listed) {
  constexpr std::uint32_t newest_minor = 4;
  const std::uint32_t minor = VK_API_VERSION_MINOR(std::min(api_version, vk.properties.apiVersion));
  Target target{.vulkan = {1, static_cast<std::uint8_t>(std::min(minor, newest_minor))}};
  if (enabled == nullptr && listed.empty()) return target;

  Names names = std::move(listed);
  if (enabled != nullptr) add_enabled(*enabled, names);
  add_subgroup_operations(vk, names);
  if (minor >= 2 ||
      (minor == 1 && std::ranges::count(names, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME) != 0))
    add_float_controls(vk, names);

  const VkPhysicalDeviceLimits& limits = vk.properties.limits;
  target.device = {.enabled = std::move(names),
                   .max_workgroup_size = std::to_array(limits.maxComputeWorkGroupSize),
                   .max_workgroup_invocations = limits.maxComputeWorkGroupInvocations};
  return target;
}

bool may_store(const Target& target, Stage stage) {
  if (stage == Stage::fragment) return device_has(target, "fragmentStoresAndAtomics");
  return stage > Stage::fragment || device_has(target, "vertexPipelineStoresAndAtomics");
}

bool enables_extension(const VkDeviceCreateInfo& info, std::string_view name) {
  return std::count(info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount,
                    name) != 0;
}

}  // namespace kiln::gpu
