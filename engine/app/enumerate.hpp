#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace kiln::app {

/// Calls one of Vulkan's listing functions twice: for the count, then for the items. Empty if either fails.
template <class Item, class Function, class... Arguments>
[[nodiscard]] std::vector<Item> enumerate(Function list, Arguments... arguments) {
  std::uint32_t count = 0;
  const auto fill = [&](Item* items) {
    if constexpr (std::is_void_v<decltype(list(arguments..., &count, items))>) {
      list(arguments..., &count, items);
    } else if (list(arguments..., &count, items) < VK_SUCCESS) {
      count = 0;
    }
  };
  fill(nullptr);
  std::vector<Item> items(count);
  if (!items.empty()) fill(items.data());
  items.resize(count);
  return items;
}

}  // namespace kiln::app
