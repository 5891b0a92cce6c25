#include "engine/runtime/layouts.hpp"

#include <fmt/core.h>

#include "engine/gpu/objects.hpp"
#include "engine/runtime/instrument_set.hpp"
#include "engine/runtime/layout_fit.hpp"

namespace kiln::runtime {
namespace {

template <class T>
std::string key_of(std::span<const T> items) {
  static_assert(std::has_unique_object_representations_v<T>);
  const auto bytes = std::as_bytes(items);
  return std::to_string(items.size()) + ':' +
         std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

template <class T, class Make>
Result<std::shared_ptr<const T>> find_or_make(std::map<std::string, std::weak_ptr<const T>>& cache,
                                              const std::string& key, const Make& make) {
  if (std::shared_ptr<const T> found = cache[key].lock()) return found;
  KILN_TRY(T made, make());
  auto shared = std::make_shared<const T>(std::move(made));
  cache[key] = shared;
  std::erase_if(cache, [](const auto& entry) { return entry.second.expired(); });
  return shared;
}

/// Empty if there is room.
std::string why_no_spare_set(const HostLayout& layout, const VkPhysicalDeviceLimits& limits) {
  if (!layout.spare_set) return "the host's layout names no spare set";
  if (*layout.spare_set < layout.sets.size())
    return fmt::format("the host's spare set {} is in use", *layout.spare_set);
  if (*layout.spare_set >= limits.maxBoundDescriptorSets) {
    return fmt::format("the device has only {} descriptor sets", limits.maxBoundDescriptorSets);
  }
  const Result<void> within_limits = check_descriptor_limits(layout, InstrumentSet::bindings(), limits);
  return within_limits ? "" : "with the runtime's own set, " + within_limits.error().front().message;
}

}  // namespace

Result<std::shared_ptr<const Layout>> Layouts::get(std::span<const Shader> shaders,
                                                   const std::optional<HostLayout>& host) {
  if (host) KILN_CHECK(check_fit(shaders, *host));
  KILN_TRY(const HostLayout description, host ? *host : reflected_layout(shaders, vk_.properties.limits));
  const std::lock_guard lock(mutex_);
  return pipeline_layout(description);
}

Result<std::shared_ptr<const SetLayout>> Layouts::set_layout(
    std::span<const VkDescriptorSetLayoutBinding> bindings) {
  return find_or_make(set_layouts_, key_of(bindings), [&] { return gpu::create_set_layout(vk_, bindings); });
}

Result<std::shared_ptr<const Layout>> Layouts::pipeline_layout(const HostLayout& description) {
  Layout layout{.push_constants = description.push_constants};
  if (instrument_set_ != VK_NULL_HANDLE) {
    layout.no_instrument_set = why_no_spare_set(description, vk_.properties.limits);
    if (layout.no_instrument_set.empty()) layout.instrument_set = description.spare_set;
  }

  // Sets between the last one and the spare one are empty.
  std::vector<HostLayout::Set> sets = description.sets;
  sets.resize(layout.instrument_set.value_or(sets.size()));
  std::vector<VkDescriptorSetLayout> handles;
  std::string key = layout.no_instrument_set + key_of<VkPushConstantRange>(layout.push_constants);
  for (HostLayout::Set& set : sets) {
    if (set.layout == VK_NULL_HANDLE) {
      KILN_TRY(layout.owned_sets.emplace_back(), set_layout(set.bindings));
      set.layout = **layout.owned_sets.back();
    }
    handles.push_back(set.layout);
    // A host may destroy a set layout and get its handle again for another.
    key += key_of<VkDescriptorSetLayoutBinding>(set.bindings);
  }
  layout.sets.assign(handles.begin(), handles.begin() + std::ssize(description.sets));
  if (layout.instrument_set) handles.push_back(instrument_set_);

  return find_or_make(layouts_, key + key_of<VkDescriptorSetLayout>(handles), [&]() -> Result<Layout> {
    KILN_TRY(layout.handle, gpu::create_pipeline_layout(vk_, handles, layout.push_constants));
    return std::move(layout);
  });
}

}  // namespace kiln::runtime
