// What the canvas and the panels share: colours, keys, and widgets for values and text.
#pragma once

#include <imgui.h>

#include <kiln/detail/imgui_versions.hpp>

#include "document.hpp"

namespace kiln::editor {

using detail::key_pressed;

/// By its capital.
[[nodiscard]] inline bool letter_pressed(char letter) {
  return ImGui::IsKeyPressed(detail::imgui_key(static_cast<Keystroke::Key>(letter)), false);
}

/// No field is being typed in or dragged.
[[nodiscard]] inline bool keys_are_free() {
  return !ImGui::GetIO().WantTextInput && !ImGui::IsAnyItemActive();
}

inline constexpr ImU32 error_colour = IM_COL32(255, 104, 92, 255);

[[nodiscard]] ImU32 colour_of(graph::Type type);
[[nodiscard]] const char* name_of(graph::Type type);
/// Null stands for an unknown node.
[[nodiscard]] ImU32 colour_of(const graph::NodeDefinition* definition);
/// The type of what the pin carries now.
[[nodiscard]] graph::Type type_at(const Document& document, Pin pin);

/// What a display gets for an input's three or four numbers.
[[nodiscard]] ImVec4 seen_colour(std::span<const double> value, bool is_linear_light);

/// Keeps six digits, so that a file does not fill with a float's rounding errors.
[[nodiscard]] double tidy(double number);

/// A field for text of any length. Returns whether it changed.
bool edit_text(std::string& text, const char* hint, ImGuiInputTextFlags flags = 0);
/// Widgets for an input's value, as wide as the current item width.
void edit_value(Document& document, Pin input, bool picker);

}  // namespace kiln::editor
