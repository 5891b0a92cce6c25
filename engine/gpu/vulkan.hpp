// The engine's only way to Vulkan: a table filled from the host's vkGetInstanceProcAddr. No `vk*` symbol is
// defined or imported, so hosts may link the loader or bring their own volk.
#pragma once

#include <string_view>
#include <utility>

#include <vulkan/vulkan_core.h>

#include "shadergen/base/try.hpp"

// clang-format off
#define KILN_INSTANCE_FUNCTIONS(X) \
  X(GetDeviceProcAddr) X(GetPhysicalDeviceFormatProperties2) X(GetPhysicalDeviceImageFormatProperties) \
  X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2)

// Those that the host's Vulkan version lacks may be null.
#define KILN_DEVICE_FUNCTIONS(X) \
  X(AllocateDescriptorSets) X(AllocateMemory) X(BindBufferMemory) X(BindImageMemory) X(CmdBeginRendering) \
  X(CmdBindDescriptorSets) X(CmdBindIndexBuffer) X(CmdBindPipeline) X(CmdBindVertexBuffers) X(CmdBlitImage) \
  X(CmdClearColorImage) X(CmdClearDepthStencilImage) X(CmdCopyBuffer) X(CmdCopyBufferToImage) \
  X(CmdCopyImage) X(CmdCopyImageToBuffer) X(CmdDispatch) \
  X(CmdDraw) X(CmdDrawIndexed) X(CmdEndRendering) X(CmdFillBuffer) X(CmdPipelineBarrier) \
  X(CmdPipelineBarrier2) X(CmdPushConstants) X(CmdSetScissor) X(CmdSetViewport) X(CreateBuffer) \
  X(CreateComputePipelines) X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateGraphicsPipelines) \
  X(CreateImage) X(CreateImageView) X(CreatePipelineCache) X(CreatePipelineLayout) X(CreateSampler) \
  X(CreateShaderModule) X(DestroyBuffer) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) \
  X(DestroyImage) X(DestroyImageView) X(DestroyPipeline) X(DestroyPipelineCache) X(DestroyPipelineLayout) \
  X(DestroySampler) X(DestroyShaderModule) X(FreeMemory) X(GetBufferMemoryRequirements) \
  X(GetImageMemoryRequirements) X(GetPipelineCacheData) X(MapMemory) X(ResetDescriptorPool) \
  X(UpdateDescriptorSets) X(CmdResetQueryPool) X(CmdWriteTimestamp) X(CreateQueryPool) X(DestroyQueryPool) \
  X(GetQueryPoolResults) X(CmdUpdateBuffer) X(GetBufferDeviceAddress) X(GetBufferDeviceAddressKHR) \
  X(CmdDrawMeshTasksEXT) X(CreateAccelerationStructureKHR) X(DestroyAccelerationStructureKHR) \
  X(GetAccelerationStructureBuildSizesKHR) X(GetAccelerationStructureDeviceAddressKHR) \
  X(CmdBuildAccelerationStructuresKHR) X(CmdSetCullMode) X(GetPipelineExecutablePropertiesKHR) \
  X(GetPipelineExecutableStatisticsKHR)
// clang-format on

namespace kiln::gpu {

/// Fails with "device-lost" or "vulkan-error". `action` completes "cannot ...".
[[nodiscard]] Result<void> check(VkResult result, std::string_view action);

/// A child of a device, destroyed with this object.
template <class Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy destroy)
      : device_(device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) destroy_(device_, handle_, nullptr);
  }

  /// A reference, since Vulkan takes many handles by address.
  const Handle& operator*() const { return handle_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

struct Vulkan {
  [[nodiscard]] static Result<Vulkan> load(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                           VkInstance instance, VkPhysicalDevice physical_device,
                                           VkDevice device, std::uint32_t api_version = VK_API_VERSION_1_3);

  void load_mesh_limits();

  /// A CPU device generates a pipeline's code on its queue, which stalls the frame that first draws with it.
  [[nodiscard]] bool compiles_at_first_draw() const {
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  }

  /// Calls a vkCreate function, and pairs the handle with its vkDestroy function.
  template <class Info, class Handle>
  [[nodiscard]] Result<Owned<Handle>> create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*,
                                                                       const VkAllocationCallbacks*, Handle*),
                                             typename Owned<Handle>::Destroy destroy,
                                             const std::type_identity_t<Info>& info) const {
    Handle handle = VK_NULL_HANDLE;
    KILN_CHECK(check(make(device, &info, nullptr, &handle), "create a Vulkan object"));
    return Owned<Handle>(device, handle, destroy);
  }

  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  /// What both the instance and the device have.
  std::uint32_t api_version = VK_API_VERSION_1_0;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  VkPhysicalDeviceSubgroupProperties subgroups{};
  /// Zeros until `load_mesh_limits`, which takes the extension.
  VkPhysicalDeviceMeshShaderPropertiesEXT mesh{};
  /// Vulkan 1.0 does not say, and this is the least that later versions allow.
  VkDeviceSize largest_allocation = VkDeviceSize{1} << 30;

#define KILN_DECLARE(name) PFN_vk##name name = nullptr;
  KILN_INSTANCE_FUNCTIONS(KILN_DECLARE)
  KILN_DEVICE_FUNCTIONS(KILN_DECLARE)
#undef KILN_DECLARE
};

/// The length of a container, as Vulkan counts.
template <class Container>
[[nodiscard]] std::uint32_t count(const Container& items) {
  return static_cast<std::uint32_t>(std::size(items));
}

}  // namespace kiln::gpu
