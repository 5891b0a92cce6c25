// Divides the display into windows that never overlap, with dividers to drag. ImGui's own docking is in a
// branch that distributions do not package.
#pragma once

#include <cstdint>
#include <functional>

#include <imgui.h>

#include "engine/ui/common/layout_file.hpp"

namespace kiln::ui {

/// In ImGui's units.
struct Rect {
  [[nodiscard]] ImVec2 size() const { return {high.x - low.x, high.y - low.y}; }

  ImVec2 low;
  ImVec2 high;
};

enum class Split : std::uint8_t { side_by_side, stacked };

struct Halves {
  Rect first;
  Rect second;
};

/// Draws a divider, which the layout remembers by its name once it has been dragged. `usual_share` is the
/// first half's. Each half keeps a usable size, as far as the whole allows.
[[nodiscard]] Halves divide(LayoutFile& layout, const char* name, Rect whole, Split split, float usual_share);

/// A window there, and nowhere else. It has no background, since clearing the display is cheaper than
/// blending.
void draw_tile(const char* id, Rect place, const std::function<void()>& contents);
/// One that neither scrolls nor has the usual padding.
void draw_bare_tile(const char* id, Rect place, ImVec2 padding, const std::function<void()>& contents);

}  // namespace kiln::ui
