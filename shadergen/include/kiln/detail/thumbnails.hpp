// What the graph compiler and the editor agree on. Like all of kiln/detail, it may change in any release.
#pragma once

#include <cstdint>

namespace kiln::graph {

/// The side of a node's picture in a graph with the setting "thumbnails", and how many make a row.
inline constexpr std::uint32_t thumbnail_side = 96;
inline constexpr std::uint32_t thumbnails_across = 8;

}  // namespace kiln::graph
