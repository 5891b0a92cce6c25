#include "engine/ui/common/tiles.hpp"

#include <algorithm>
#include <cmath>

#include "engine/ui/common/style.hpp"

namespace kiln::ui {
namespace {

void draw_fixed_window(const char* id, Rect place, ImVec2 padding, ImGuiWindowFlags flags,
                       const std::function<void()>& contents) {
  ImGui::SetNextWindowPos(place.low);
  // ImGui gives a size of 0 another meaning.
  ImGui::SetNextWindowSize({std::max(place.size().x, 1.0F), std::max(place.size().y, 1.0F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoSavedSettings |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar(4);
  contents();
  ImGui::End();
}

}  // namespace

Halves divide(LayoutFile& layout, const char* name, Rect whole, Split split, float usual_share) {
  const float share = layout.value(name, usual_share);
  float ImVec2::* const axis = split == Split::stacked ? &ImVec2::y : &ImVec2::x;
  const float gap = std::round(0.3F * ImGui::GetFontSize());
  const float length = std::max(whole.size().*axis - gap, 1.0F);
  const float least = std::min((split == Split::stacked ? 2.5F : 8) * ImGui::GetFontSize() / length, 0.5F);
  Halves halves{whole, whole};
  halves.first.high.*axis = whole.low.*axis + std::round(length * std::clamp(share, least, 1 - least));
  halves.second.low.*axis = halves.first.high.*axis + gap;

  Rect divider = whole;
  divider.low.*axis = halves.first.high.*axis;
  divider.high.*axis = halves.second.low.*axis;
  draw_bare_tile(name, divider, {}, [&] {
    ImGui::InvisibleButton("divider", ImGui::GetWindowSize());
    const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (is_lit)
      ImGui::SetMouseCursor(split == Split::stacked ? ImGuiMouseCursor_ResizeNS : ImGuiMouseCursor_ResizeEW);
    ImGui::GetWindowDrawList()->AddRectFilled(
        divider.low, divider.high, is_lit ? ImGui::GetColorU32(ImGuiCol_SeparatorHovered) : frame_colour);
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return;
    const float pointed = ImGui::GetMousePos().*axis - whole.low.*axis - std::floor(gap / 2);
    layout.set(name, std::clamp(pointed / length, least, 1 - least));
  });
  return halves;
}

void draw_tile(const char* id, Rect place, const std::function<void()>& contents) {
  draw_fixed_window(id, place, ImGui::GetStyle().WindowPadding, 0, contents);
}

void draw_bare_tile(const char* id, Rect place, ImVec2 padding, const std::function<void()>& contents) {
  draw_fixed_window(id, place, padding, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse,
                    contents);
}

}  // namespace kiln::ui
