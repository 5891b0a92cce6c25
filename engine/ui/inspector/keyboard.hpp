// The keyboard and the clipboard, for text that is not in one of ImGui's own fields.
#pragma once

#include <kiln/inspector.hpp>

#include "text/key_bindings.hpp"

namespace kiln::inspector {

/// Gives `take` each keystroke that is due, in order, until it returns false. They are the host's, or else
/// what ImGui's state says of this frame.
void for_each_keystroke(const InspectorHost& host, const std::function<bool(const Keystroke&)>& take);

/// Sets io.WantTextInput and io.WantCaptureKeyboard for the next frame, as an active text field does.
void claim_keyboard();

[[nodiscard]] Clipboard imgui_clipboard();

}  // namespace kiln::inspector
