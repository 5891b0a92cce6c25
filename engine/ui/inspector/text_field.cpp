#include "text_field.hpp"

#include "line_layout.hpp"
#include "widgets.hpp"

namespace kiln::inspector {

bool draw_text_field(TextEditor& editor, const TextField& field) {
  ImGui::InvisibleButton(field.hint, {field.width, ImGui::GetFrameHeight()});
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  const ImGuiStyle& style = ImGui::GetStyle();
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const ImVec2 start{low.x + style.FramePadding.x, low.y + style.FramePadding.y};
  const float note_x = high.x - style.FramePadding.x - ImGui::CalcTextSize(field.note.c_str()).x;
  const ImU32 dim = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_FrameBg), style.FrameRounding);
  canvas.AddText({note_x, start.y}, dim, field.note.c_str());
  canvas.PushClipRect(low, {std::max(note_x - ems(0.2F), low.x), high.y}, true);
  if (editor.text().empty()) canvas.AddText(start, dim, field.hint);

  const CodeFont font(field.font);
  const FontMetrics metrics;
  // How far the text has slid to the left, to keep the cursor in view.
  float& slide = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID(field.hint));
  if (ImGui::IsItemActive()) {
    const std::size_t pointed =
        metrics.offset_nearest(editor.text(), ImGui::GetMousePos().x - start.x + slide);
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
      editor.select_all();
    } else if (ImGui::IsItemActivated()) {
      editor.select({ImGui::GetIO().KeyShift ? editor.selection().anchor : pointed, pointed});
    } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
      editor.select({editor.selection().anchor, pointed});
    }
  }
  const auto cursor_x = static_cast<float>(metrics.advance(editor.text(), {}, editor.selection().cursor).x);
  const float room = std::max(note_x - start.x - metrics.cell(), 0.0F);
  slide = cursor_x <= room && !ImGui::IsItemActive() ? 0 : std::clamp(slide, cursor_x - room, cursor_x);

  LineLayout layout(metrics, editor.text(), {start.x - slide, start.y});
  if (field.has_keyboard) {
    const TextRange range = editor.selection().range();
    canvas.AddRectFilled({layout.x_of(range.begin), start.y}, {layout.x_of(range.end), start.y + ems(1)},
                         ImGui::GetColorU32(ImGuiCol_TextSelectedBg));
    layout.draw_cursor(editor.selection().cursor);
  }
  layout.draw_until(editor.text().size(), ImGui::GetColorU32(ImGuiCol_Text));
  canvas.PopClipRect();
  return ImGui::IsItemActivated();
}

}  // namespace kiln::inspector
