// The look of Kiln's own windows.
#pragma once

#include <imgui.h>

namespace kiln::ui {

/// What the display is cleared to, and so the background of every tile.
inline constexpr ImU32 tile_colour = IM_COL32(25, 26, 30, 255);
/// Of bars, of dividers, and around a picture.
inline constexpr ImU32 frame_colour = IM_COL32(14, 14, 17, 255);

/// Call it before the font is built. KILN_UI_SCALE overrides `content_scale`.
void apply_style(float content_scale, float framebuffer_scale);

/// The monospace font that `apply_style` gave the current context.
[[nodiscard]] ImFont* code_font();

}  // namespace kiln::ui
