#include "engine/gpu/pipeline_libraries.hpp"

#include "engine/gpu/objects.hpp"

namespace kiln::gpu {

bool links_libraries_fast(const Vulkan& vk) {
  if (vk.api_version < VK_API_VERSION_1_1) return false;
  VkPhysicalDeviceGraphicsPipelineLibraryPropertiesEXT libraries{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_PROPERTIES_EXT};
  VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                    .pNext = &libraries};
  vk.GetPhysicalDeviceProperties2(vk.physical_device, &chain);
  return libraries.graphicsPipelineLibraryFastLinking == VK_TRUE;
}

bool has_two_halves(const VkGraphicsPipelineCreateInfo& info) {
  const auto* chained = static_cast<const VkBaseInStructure*>(info.pNext);
  if (chained != nullptr && chained->sType == VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO)
    chained = chained->pNext;
  return chained == nullptr && info.flags == 0 && info.pStages[0].stage == VK_SHADER_STAGE_VERTEX_BIT &&
         info.pStages[info.stageCount - 1].stage == VK_SHADER_STAGE_FRAGMENT_BIT &&
         info.pRasterizationState != nullptr && info.pRasterizationState->rasterizerDiscardEnable == VK_FALSE;
}

Result<Owned<VkPipeline>> create_library(const Vulkan& vk, VkGraphicsPipelineCreateInfo info, Half half,
                                         VkPipelineCache cache) {
  // Validation layers of 2023 ask for blend state wherever they see attachments, so the vertex half names
  // none.
  VkPipelineRenderingCreateInfo views{};
  if (half == Half::vertex && info.pNext != nullptr) {
    views = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
             .viewMask = static_cast<const VkPipelineRenderingCreateInfo*>(info.pNext)->viewMask};
    info.pNext = &views;
  }
  VkGraphicsPipelineLibraryCreateInfoEXT library{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
      .pNext = const_cast<void*>(info.pNext)};
  info.pNext = &library;
  info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  --info.stageCount;
  if (half == Half::vertex) {
    library.flags = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                    VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
  } else {
    library.flags = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                    VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
    info.pStages += std::exchange(info.stageCount, 1);
  }
  KILN_TRY(VkPipeline handle, create_pipeline(vk, info, cache));
  return Owned<VkPipeline>(vk.device, handle, vk.DestroyPipeline);
}

Result<VkPipeline> link_libraries(const Vulkan& vk, std::span<const VkPipeline> libraries,
                                  VkPipelineLayout layout) {
  const VkPipelineLibraryCreateInfoKHR parts{.sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                             .libraryCount = count(libraries),
                                             .pLibraries = libraries.data()};
  return create_pipeline(
      vk, VkGraphicsPipelineCreateInfo{
              .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .pNext = &parts, .layout = layout});
}

}  // namespace kiln::gpu
