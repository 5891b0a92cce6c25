// What the layer names of Vulkan that Debian 12's headers lack. A layer that is built there still follows
// programs which use it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vulkan/vulkan_core.h>

namespace kiln::layer::newer {

/// VkShaderEXT
using ShaderObject = struct ShaderObjectType*;

/// VkShaderCreateInfoEXT
struct ShaderCreateInfo {
  static constexpr auto structure_type = static_cast<VkStructureType>(1000482002);
  static constexpr VkFlags link_stage = 0x1;
  static constexpr VkFlags indirect_bindable = 0x80;
  static constexpr VkFlags descriptor_heap = 0x400;
  static constexpr std::int32_t spirv = 1;

  VkStructureType sType = structure_type;
  const void* pNext = nullptr;
  VkFlags flags = 0;
  VkShaderStageFlagBits stage{};
  VkShaderStageFlags nextStage = 0;
  std::int32_t codeType = spirv;
  std::size_t codeSize = 0;
  const void* pCode = nullptr;
  const char* pName = nullptr;
  std::uint32_t setLayoutCount = 0;
  const VkDescriptorSetLayout* pSetLayouts = nullptr;
  std::uint32_t pushConstantRangeCount = 0;
  const VkPushConstantRange* pPushConstantRanges = nullptr;
  const VkSpecializationInfo* pSpecializationInfo = nullptr;
};

/// VkPipelineCreateFlags2CreateInfo
struct PipelineFlags {
  static constexpr auto structure_type = static_cast<VkStructureType>(1000470005);
  static constexpr VkFlags64 capture_data = 0x8000'0000;
  static constexpr VkFlags64 descriptor_heap = 0x10'0000'0000;
  static constexpr VkFlags64 indirect_bindable = 0x40'0000'0000;

  VkStructureType sType = structure_type;
  const void* pNext = nullptr;
  VkFlags64 flags = 0;
};

inline constexpr auto pipeline_binary_info_type = static_cast<VkStructureType>(1000483002);
inline constexpr auto shader_object_type = static_cast<VkObjectType>(1000482000);

using CreateShaders = VkResult(VKAPI_PTR*)(VkDevice, std::uint32_t, const ShaderCreateInfo*,
                                           const VkAllocationCallbacks*, ShaderObject*);
using DestroyShader = void(VKAPI_PTR*)(VkDevice, ShaderObject, const VkAllocationCallbacks*);

}  // namespace kiln::layer::newer
