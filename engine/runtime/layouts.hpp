// Pipeline layouts: made from reflection, or the host's own.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <kiln/runtime.hpp>

#include "engine/gpu/vulkan.hpp"
#include "engine/runtime/weak_cache.hpp"

namespace kiln::runtime {

using SetLayout = gpu::Owned<VkDescriptorSetLayout>;

/// Empty for a pipeline that has none.
struct Layout {
  VkPipelineLayout handle = VK_NULL_HANDLE;
  /// The first `own_sets` are the shaders'. Any others lead up to the spare set, which is the last.
  std::vector<VkDescriptorSetLayout> sets;
  std::size_t own_sets = 0;
  std::vector<VkPushConstantRange> push_constants;
  std::optional<std::uint32_t> spare_set;

  std::vector<std::shared_ptr<const SetLayout>> owned_sets;
  gpu::Owned<VkPipelineLayout> owned_handle;
};

/// Equal layouts are one object while any is in use, so a host's descriptor sets stay good across reloads.
/// Any thread may call it.
class Layouts {
 public:
  /// `spare_set_layout` may be null, if no layout will have a spare set.
  Layouts(const gpu::Vulkan& vk, VkDescriptorSetLayout spare_set_layout)
      : vk_(vk), spare_set_layout_(spare_set_layout) {}

  /// It makes the set layouts that the description has no handles for.
  [[nodiscard]] Result<std::shared_ptr<const Layout>> get(const HostLayout& description,
                                                          std::optional<std::uint32_t> spare_set);

 private:
  const gpu::Vulkan& vk_;
  VkDescriptorSetLayout spare_set_layout_;
  std::mutex mutex_;
  WeakCache<const SetLayout> set_layouts_;
  WeakCache<const Layout> layouts_;
};

}  // namespace kiln::runtime
