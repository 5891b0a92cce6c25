// A program's shader binding tables hold the group handles of its own pipeline, and the device may have
// written them. So before each trace with a replacement, a compute shader copies the tables and exchanges the
// handles.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/gpu/resources.hpp"

namespace kiln::layer {

/// Any thread may call it. It must outlive its copies.
class BindingTables {
 public:
  /// Ray generation, miss, hit and callable.
  using Regions = std::array<VkStridedDeviceAddressRegionKHR, 4>;

  struct Handles {
    std::span<const std::byte> from;
    std::span<const std::byte> to;
  };

  struct Copy {
    Regions regions{};
    /// Keep it for as long as the command buffer may run.
    std::shared_ptr<const void> memory;
  };

  [[nodiscard]] static Result<std::unique_ptr<BindingTables>> create(const gpu::Vulkan& vk,
                                                                     std::uint32_t handle_size,
                                                                     std::uint32_t table_alignment);

  /// It binds a compute pipeline, and disturbs nothing else: the shader has no descriptors or push constants.
  [[nodiscard]] Result<Copy> record_copy(VkCommandBuffer cmd, const Regions& regions, Handles handles);

 private:
  /// The pipeline is specialized for the buffer's address.
  struct Scratch {
    gpu::Buffer buffer;
    gpu::Owned<VkPipeline> pipeline;
  };

  explicit BindingTables(const gpu::Vulkan& vk) : vk_(vk) {}

  [[nodiscard]] Result<std::shared_ptr<Scratch>> borrow(VkDeviceSize size);
  [[nodiscard]] Result<std::unique_ptr<Scratch>> make_scratch(VkDeviceSize size) const;

  const gpu::Vulkan& vk_;
  std::uint32_t handle_size_ = 0;
  std::uint32_t table_alignment_ = 0;
  gpu::Owned<VkShaderModule> module_;
  gpu::Owned<VkPipelineLayout> layout_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Scratch>> unused_;
};

}  // namespace kiln::layer
