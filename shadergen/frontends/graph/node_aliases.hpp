// What the standard nodes are called elsewhere.
#pragma once

#include <span>
#include <string_view>

namespace kiln::graph {

struct NodeAliases {
  std::string_view node;
  /// Joined by ", ".
  std::string_view aliases;
};

[[nodiscard]] std::span<const NodeAliases> standard_aliases();

}  // namespace kiln::graph
