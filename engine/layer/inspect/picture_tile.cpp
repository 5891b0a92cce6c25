#include "engine/layer/inspect/picture_tile.hpp"

#include <algorithm>
#include <cmath>

#include "engine/ui/inspector/widgets.hpp"

namespace kiln::layer {

bool PictureTile::refresh() {
  std::optional<Picture> copy = device_.take_picture();
  if (pixels_[0] != 0) device_.request_picture(pixels_);
  if (!copy || copy->pixels.empty()) return false;
  // Programs leave anything in alpha, and their windows ignore it.
  for (std::size_t alpha = 3; alpha < copy->pixels.size(); alpha += 4) copy->pixels[alpha] = 255;
  if (*copy == texture_.picture) return false;
  texture_.picture = std::move(*copy);
  return true;
}

bool PictureTile::draw(const inspector::View& view, bool can_probe) {
  const std::array<std::uint32_t, 2> presented = device_.activity().size;
  if (presented[0] == 0 || presented[1] == 0) {
    inspector::remark("This device has presented no picture. Type the place to probe in the Probe tab.");
    return false;
  }
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 whole{static_cast<float>(presented[0]), static_cast<float>(presented[1])};
  const float scale = std::min(room.x / whole.x, room.y / whole.y);
  size_ = {std::max(std::floor(whole.x * scale), 1.0F), std::max(std::floor(whole.y * scale), 1.0F)};
  // Larger copies would cost the program more than they show.
  const auto pixels = [](float units) {
    return static_cast<std::uint32_t>(
        std::clamp(units * ImGui::GetIO().DisplayFramebufferScale.x, 1.0F, 1024.0F));
  };
  pixels_ = {pixels(size_.x), pixels(size_.y)};

  const ImVec2 cursor = ImGui::GetCursorScreenPos();
  const ImVec2 start{cursor.x + std::floor((room.x - size_.x) / 2),
                     cursor.y + std::floor((room.y - size_.y) / 2)};
  const ImVec2 end{start.x + size_.x, start.y + size_.y};
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  if (texture() != nullptr) {
    canvas.AddImage(texture_.id, start, end);
  } else {
    canvas.AddRectFilled(start, end, IM_COL32_BLACK);
    inspector::remark("No copy of the picture has come yet.");
  }
  ImGui::SetCursorScreenPos(start);
  ImGui::InvisibleButton("picture", size_);
  if (!can_probe) return false;
  if (!view.debugger.watched()) inspector::tip("Click to probe the selected pipeline there");
  const bool probes = ImGui::IsItemActive() && ImGui::IsMousePosValid();
  if (probes) inspector::probe_at(view, {ImGui::GetMousePos().x - start.x, ImGui::GetMousePos().y - start.y});
  inspector::draw_probe_mark(view, canvas, start);
  return probes;
}

}  // namespace kiln::layer
