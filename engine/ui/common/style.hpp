// The look of Kiln's own window, and where its panels were left.
#pragma once

#include <kiln/result.hpp>

namespace kiln::ui {

/// Call it before the font is built. KILN_UI_SCALE overrides `content_scale`.
void apply_style(float content_scale, float framebuffer_scale);

void load_layout();
[[nodiscard]] Result<void> save_layout();

}  // namespace kiln::ui
