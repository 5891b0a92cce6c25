// Divides a window into parts that never overlap.
#pragma once

#include <functional>

namespace kiln::layer {

enum class Split : unsigned char { side_by_side, stacked };

/// Fills the current window with two parts and a divider to drag. `share` is the first part's.
void draw_split(Split split, float& share, const std::function<void()>& first,
                const std::function<void()>& second);

/// Fills the current window with a padded panel.
void draw_tile(const std::function<void()>& contents);

}  // namespace kiln::layer
