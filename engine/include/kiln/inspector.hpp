// A Dear ImGui window on a runtime's pipelines. It works with ImGui 1.86 and later.
#pragma once

#include <kiln/runtime.hpp>

namespace kiln {

/// Call it between ImGui::NewFrame and ImGui::Render. As with ImGui::Begin, `open` adds a close button.
void draw_inspector(Runtime& runtime, bool* open = nullptr);

}  // namespace kiln
