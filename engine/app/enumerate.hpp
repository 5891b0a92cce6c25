#pragma once

#include <cstdint>
#include <vector>

namespace kiln::app {

/// Calls one of Vulkan's listing functions twice: for the count, then for the items.
template <class Item, class Function, class... Arguments>
[[nodiscard]] std::vector<Item> enumerate(Function list, Arguments... arguments) {
  std::uint32_t count = 0;
  list(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  list(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

}  // namespace kiln::app
