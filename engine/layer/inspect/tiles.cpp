#include "engine/layer/inspect/tiles.hpp"

#include <algorithm>
#include <cmath>

#include "engine/ui/inspector/widgets.hpp"

namespace kiln::layer {

void draw_split(Split split, float& share, const std::function<void()>& first,
                const std::function<void()>& second) {
  const bool is_stacked = split == Split::stacked;
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const auto along = [&](ImVec2 vector) { return is_stacked ? vector.y : vector.x; };
  // Moves the cursor there, and returns the size. ImGui gives a size of 0 another meaning.
  const auto place = [&](float start, float length) {
    ImGui::SetCursorScreenPos(is_stacked ? ImVec2(origin.x, origin.y + start)
                                         : ImVec2(origin.x + start, origin.y));
    const ImVec2 size = is_stacked ? ImVec2(room.x, length) : ImVec2(length, room.y);
    return ImVec2(std::max(size.x, 1.0F), std::max(size.y, 1.0F));
  };
  const auto draw_part = [](const char* id, ImVec2 size, const std::function<void()>& contents) {
    if (ImGui::BeginChild(id, size, false, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse))
      contents();
    ImGui::EndChild();
  };

  const float gap = std::round(inspector::ems(0.4F));
  const float length = std::max(along(room) - gap, 1.0F);
  const float divider = std::round(length * share);
  draw_part("first", place(0, divider), first);
  ImGui::InvisibleButton("divider", place(divider, gap));
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(is_stacked ? ImGuiMouseCursor_ResizeNS : ImGuiMouseCursor_ResizeEW);
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                              ImGui::GetColorU32(ImGuiCol_SeparatorHovered), gap);
  }
  if (ImGui::IsItemActive() && ImGui::IsMousePosValid())
    share = std::clamp((along(ImGui::GetMousePos()) - along(origin) - gap / 2) / length, 0.1F, 0.9F);
  draw_part("second", place(divider + gap, length - divider), second);
}

void draw_tile(const std::function<void()>& contents) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, IM_COL32(22, 22, 26, 255));
  const bool is_visible = ImGui::BeginChild("tile", {}, true);
  ImGui::PopStyleColor();
  if (is_visible) contents();
  ImGui::EndChild();
}

}  // namespace kiln::layer
