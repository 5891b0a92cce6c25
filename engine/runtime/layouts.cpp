#include "engine/runtime/layouts.hpp"

#include "engine/gpu/objects.hpp"

namespace kiln::runtime {

Result<std::shared_ptr<const Layout>> Layouts::get(const HostLayout& description,
                                                   std::optional<std::uint32_t> spare_set) {
  Layout layout{.handle = description.handle,
                .own_sets = description.sets.size(),
                .push_constants = description.push_constants,
                .spare_set = spare_set};
  std::string key = std::to_string(layout.own_sets) + ' ';
  add_to_key(key, bytes_of<VkPipelineLayout>({&layout.handle, 1}));
  add_to_key(key, bytes_of<VkPushConstantRange>(layout.push_constants));

  // Sets between the last one and the spare one are empty.
  std::vector<HostLayout::Set> sets = description.sets;
  sets.resize(spare_set.value_or(sets.size()));
  const std::lock_guard lock(mutex_);
  for (HostLayout::Set& set : sets) {
    const std::string bindings(bytes_of<VkDescriptorSetLayoutBinding>(set.bindings));
    if (set.layout == VK_NULL_HANDLE && layout.handle == VK_NULL_HANDLE) {
      const auto make = [&] {
        return gpu::create_set_layout(vk_, set.bindings).map([](SetLayout&& made) {
          return std::make_shared<const SetLayout>(std::move(made));
        });
      };
      KILN_TRY(layout.owned_sets.emplace_back(), set_layouts_.find_or_make(bindings, make));
      set.layout = **layout.owned_sets.back();
    }
    layout.sets.push_back(set.layout);
    // A host may destroy a set layout and get its handle again for another.
    add_to_key(key, bindings);
  }
  if (spare_set) layout.sets.push_back(spare_set_layout_);
  add_to_key(key, bytes_of<VkDescriptorSetLayout>(layout.sets));

  return layouts_.find_or_make(key, [&]() -> Result<std::shared_ptr<const Layout>> {
    if (layout.handle == VK_NULL_HANDLE) {
      KILN_TRY(layout.owned_handle, gpu::create_pipeline_layout(vk_, layout.sets, layout.push_constants));
      layout.handle = *layout.owned_handle;
    }
    return std::make_shared<const Layout>(std::move(layout));
  });
}

}  // namespace kiln::runtime
