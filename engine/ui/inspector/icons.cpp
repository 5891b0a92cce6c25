#include "icons.hpp"

#include <cmath>

#include "widgets.hpp"

namespace kiln::inspector {
namespace {

void draw_icon(ImDrawList& canvas, Icon icon, ImVec2 middle) {
  const ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text);
  const ImU32 red = ImGui::GetColorU32(ImVec4(0.95F, 0.25F, 0.3F, 1));
  // The shapes lie on a grid of 15 to the font's size.
  const float unit = ems(1) / 15;
  const auto at = [&](float x, float y) {
    return ImVec2(std::round(middle.x + x * unit), std::round(middle.y + y * unit));
  };
  switch (icon) {
    case Icon::play:
      return canvas.AddTriangleFilled(at(-4, -6), at(6, 0), at(-4, 6), ink);
    case Icon::pause:
      canvas.AddRectFilled(at(-4, -5), at(-1, 5), ink);
      return canvas.AddRectFilled(at(1, -5), at(4, 5), ink);
    case Icon::step:
      canvas.AddTriangleFilled(at(-5, -5), at(3, 0), at(-5, 5), ink);
      return canvas.AddRectFilled(at(3, -5), at(5, 5), ink);
    case Icon::restart:
      canvas.PathArcTo(at(0, 0), 5 * unit, -2.3F, 2.7F, 20);
      canvas.PathStroke(ink, 0, 1.7F * unit);
      return canvas.AddTriangleFilled(at(-6, -7), at(-1, -1), at(-6, -1), ink);
    case Icon::camera:
      canvas.AddRectFilled(at(-3, -6), at(3, -3), ink, unit);
      canvas.AddRectFilled(at(-7, -4), at(7, 6), ink, 2 * unit);
      return canvas.AddCircle(at(0, 1), 3 * unit, ImGui::GetColorU32(ImGuiCol_Button), 0, 1.5F * unit);
    case Icon::record:
      return canvas.AddCircleFilled(at(0, 0), 5 * unit, red);
    case Icon::stop:
      return canvas.AddRectFilled(at(-5, -5), at(5, 5), red, unit);
    case Icon::more:
      return canvas.AddTriangleFilled(at(-3, -1), at(3, -1), at(0, 3), ink);
  }
}

}  // namespace

float icon_button_width() { return std::round(1.3F * ImGui::GetFrameHeight()); }

bool icon_button(const char* id, Icon icon) {
  const ImVec2 size{icon == Icon::more ? ems(1) : icon_button_width(), ImGui::GetFrameHeight()};
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushID(id);
  const bool clicked = ImGui::Button("##icon", size);
  ImGui::PopID();
  draw_icon(*ImGui::GetWindowDrawList(), icon,
            {std::floor(corner.x + size.x / 2), std::floor(corner.y + size.y / 2)});
  return clicked;
}

}  // namespace kiln::inspector
