// Pipeline layouts: made from reflection, or the host's own, with room for the runtime's extra set.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <kiln/runtime.hpp>

#include "engine/gpu/vulkan.hpp"

namespace kiln::runtime {

using SetLayout = gpu::Owned<VkDescriptorSetLayout>;

struct Layout {
  std::vector<std::shared_ptr<const SetLayout>> owned_sets;
  gpu::Owned<VkPipelineLayout> handle;
  /// Without the instrument set.
  std::vector<VkDescriptorSetLayout> sets;
  std::vector<VkPushConstantRange> push_constants;
  std::optional<std::uint32_t> instrument_set;
  /// Why there is no room for it.
  std::string no_instrument_set;
};

/// Equal layouts are one object while any is in use, so a host's descriptor sets stay good across reloads.
/// Any thread may call it.
class Layouts {
 public:
  /// `instrument_set` may be null.
  Layouts(const gpu::Vulkan& vk, VkDescriptorSetLayout instrument_set)
      : vk_(vk), instrument_set_(instrument_set) {}

  /// Fails with "layout-mismatch" when the shaders do not fit the host's layout, and with "device-limit".
  [[nodiscard]] Result<std::shared_ptr<const Layout>> get(std::span<const Shader> shaders,
                                                          const std::optional<HostLayout>& host);

 private:
  /// Objects by the bytes that describe them.
  template <class T>
  using Cache = std::map<std::string, std::weak_ptr<const T>>;

  Result<std::shared_ptr<const SetLayout>> set_layout(std::span<const VkDescriptorSetLayoutBinding> bindings);
  Result<std::shared_ptr<const Layout>> pipeline_layout(const HostLayout& description);

  const gpu::Vulkan& vk_;
  VkDescriptorSetLayout instrument_set_;
  std::mutex mutex_;
  Cache<SetLayout> set_layouts_;
  Cache<Layout> layouts_;
};

}  // namespace kiln::runtime
