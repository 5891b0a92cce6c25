// Buttons with pictures. They are drawn as shapes, so that they need no font and are sharp at any scale.
#pragma once

#include <cstdint>

namespace kiln::inspector {

enum class Icon : std::uint8_t { play, pause, step, restart, camera, record, stop, more };

/// Returns whether it was clicked.
bool icon_button(const char* id, Icon icon);
[[nodiscard]] float icon_button_width();

}  // namespace kiln::inspector
