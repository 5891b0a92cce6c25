// Shows an editor of one line as a field, and selects in it with the mouse.
#pragma once

#include <imgui.h>

#include "text/text_editor.hpp"

namespace kiln::inspector {

struct TextField {
  /// Shown while it is empty. It is the field's id as well.
  const char* hint = "";
  /// Dim, at the right end.
  std::string note;
  float width = 0;
  ImFont* font = nullptr;
  bool has_keyboard = false;
};

/// Returns whether it was clicked. Keystrokes are the caller's to pass to the editor.
bool draw_text_field(TextEditor& editor, const TextField& field);

}  // namespace kiln::inspector
