// One of the host's images, to zoom into and read.
#include <algorithm>
#include <cmath>

#include "icons.hpp"
#include "panels.hpp"
#include "value_widgets.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

/// `format` is printf's, for a double. It draws nothing if there is only one to choose.
void choose_index(const char* id, std::uint32_t& index, std::uint32_t count, const std::string& format) {
  double value = std::min(index, count - 1);
  if (count > 1) slider(id, value, {0, count - 1.0}, format.c_str(), ImGuiSliderFlags_AlwaysClamp);
  index = static_cast<std::uint32_t>(std::lround(value));
}

/// Goes on in the same row if that leaves `ems_needed`.
void same_row_if_room(float ems_needed) {
  ImGui::SameLine();
  if (ImGui::GetContentRegionAvail().x < ems(ems_needed)) ImGui::NewLine();
}

const InspectorHost::Image& choose_image(std::span<const InspectorHost::Image> images, ImagesState& state) {
  std::vector<std::string> titles;
  titles.reserve(images.size());
  for (const InspectorHost::Image& image : images) {
    titles.push_back(image.name + "  " + std::to_string(image.size[0]) + 'x' + std::to_string(image.size[1]) +
                     (image.size[2] > 1 ? 'x' + std::to_string(image.size[2]) : "") + ' ' + image.format);
  }
  auto chosen = static_cast<std::size_t>(std::ranges::find(images, state.name, &InspectorHost::Image::name) -
                                         images.begin()) %
                images.size();
  choose("##image", titles, chosen);
  tip(titles[chosen]);
  if (state.name != images[chosen].name) state.encode_srgb.reset();
  state.name = images[chosen].name;
  return images[chosen];
}

void edit_look(const InspectorHost::Image& image, ImagesState& state) {
  InspectorHost::Look& look = state.look;
  constexpr std::array names{"R", "G", "B", "A"};
  for (std::size_t channel = 0; channel < names.size(); ++channel) {
    look.channels[channel] ^= switch_button(names[channel], look.channels[channel]);
    tip("A channel on its own is shown in grey");
    ImGui::SameLine(0, 2);
  }
  look.encode_srgb = state.encode_srgb.value_or(image.linear_light);
  if (switch_button("sRGB", look.encode_srgb)) state.encode_srgb = !look.encode_srgb;
  tip("Takes it for linear light, and encodes that for the display");

  same_row_if_room(9);
  ImGui::SetNextItemWidth(-icon_button_width());
  double exposure = look.exposure;
  slider("##exposure", exposure, {-16, 16}, "exposure %+.1f");
  look.exposure = static_cast<float>(exposure);
  tip("In stops");
  ImGui::SameLine(0, 0);
  if (reset_button()) state = {.name = state.name, .look = {.encode_srgb = image.linear_light}};

  const bool has_both = image.levels > 1 && image.size[2] > 1 && ImGui::GetContentRegionAvail().x > ems(20);
  ImGui::PushItemWidth(has_both ? (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2
                                : -FLT_MIN);
  const std::array size = image.size_of_level(std::min(look.level, image.levels - 1));
  choose_index("##level", look.level, image.levels,
               "mip %.0f: " + std::to_string(size[0]) + 'x' + std::to_string(size[1]));
  const std::uint32_t layers = image.size_of_level(look.level)[2];
  if (has_both && layers > 1) ImGui::SameLine();
  choose_index("##layer", look.layer, layers, "layer %.0f");
  ImGui::PopItemWidth();
}

/// Where the whole image lies on the screen.
struct Placement {
  [[nodiscard]] ImVec2 point_of(std::uint32_t x, std::uint32_t y) const {
    return {low.x + static_cast<float>(x) * scale, low.y + static_cast<float>(y) * scale};
  }
  /// Or the nearest.
  [[nodiscard]] std::array<std::uint32_t, 2> texel_at(ImVec2 point) const {
    return {static_cast<std::uint32_t>(std::clamp((point.x - low.x) / scale, 0.0F, texels.x - 1)),
            static_cast<std::uint32_t>(std::clamp((point.y - low.y) / scale, 0.0F, texels.y - 1))};
  }

  ImVec2 low;
  float scale = 1;
  ImVec2 texels;
};

/// After this frame's zooming and panning.
Placement place_image(const std::array<std::uint32_t, 3>& extent, ImagesState& state) {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 area = ImGui::GetItemRectSize();
  const ImVec2 middle{ImGui::GetItemRectMin().x + area.x / 2, ImGui::GetItemRectMin().y + area.y / 2};
  const ImVec2 texels{static_cast<float>(extent[0]), static_cast<float>(extent[1])};
  const float fit = std::min(area.x / texels.x, area.y / texels.y);
  const float before = fit * state.zoom;
  if (ImGui::IsItemHovered())
    state.zoom = std::clamp(state.zoom * std::pow(1.3F, io.MouseWheel), 1.0F, std::max(ems(4) / fit, 1.0F));
  const float scale = fit * state.zoom;

  // The texel under the pointer stays there.
  const auto follow = [&](float& centre, float side, float room, float from_middle, float dragged) {
    if (scale != before) centre += from_middle / side * (1 / before - 1 / scale);
    if (ImGui::IsItemActive()) centre -= dragged / (side * scale);
    const float margin = std::min(room / (2 * side * scale), 0.5F);
    centre = std::clamp(centre, margin, 1 - margin);
  };
  follow(state.centre.x, texels.x, area.x, io.MousePos.x - middle.x, io.MouseDelta.x);
  follow(state.centre.y, texels.y, area.y, io.MousePos.y - middle.y, io.MouseDelta.y);
  const ImVec2 size{texels.x * scale, texels.y * scale};
  const ImVec2 low{middle.x - state.centre.x * size.x, middle.y - state.centre.y * size.y};
  return {low, scale, texels};
}

void draw_texel(const InspectorHost::Image& image, const InspectorHost::Look& look,
                const std::optional<std::array<double, 4>>& texel) {
  const bool is_whole = image.format.ends_with('i');
  ImGui::BeginTooltip();
  ImGui::TextDisabled("x %u, y %u", look.pointer[0], look.pointer[1]);
  if (texel && !is_whole) {
    ImGui::SameLine();
    ImGui::TextDisabled("%s", hex_of(std::span(*texel).first(3), look.encode_srgb).c_str());
  }
  if (texel) ImGui::TextUnformatted(format_numbers(*texel, is_whole).c_str());
  ImGui::EndTooltip();
}

void draw_picture(const InspectorHost& host, const InspectorHost::Image& image, ImagesState& state) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::InvisibleButton("picture", {std::max(room.x, 1.0F), std::max(room.y, ems(4))});
  const std::array extent = image.size_of_level(state.look.level);
  const Placement place = place_image(extent, state);
  const bool pointing =
      ImGui::IsItemHovered() && ImGui::IsMouseHoveringRect(place.low, place.point_of(extent[0], extent[1]));
  state.look.pointer = pointing ? place.texel_at(ImGui::GetIO().MousePos) : std::array<std::uint32_t, 2>{};
  const std::array first = place.texel_at(ImGui::GetItemRectMin());
  const std::array last = place.texel_at(ImGui::GetItemRectMax());
  state.look.visible = {first, {last[0] - first[0] + 1, last[1] - first[1] + 1}};

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                       ImGui::GetColorU32(ImGuiCol_FrameBg));
  const std::optional<InspectorHost::Picture> picture = host.show_image(image, state.look);
  if (!picture) return;
  canvas.PushClipRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), true);
  const auto [start, size] = picture->area.value_or(InspectorHost::Area{{}, {extent[0], extent[1]}});
  canvas.AddImage(picture->texture, place.point_of(start[0], start[1]),
                  place.point_of(start[0] + size[0], start[1] + size[1]));
  canvas.PopClipRect();
  if (pointing) draw_texel(image, state.look, picture->under_pointer);
}

}  // namespace

void draw_images(const View& view) {
  if (view.host.images.empty()) return remark("No images.");
  ImagesState& state = view.memory.images;
  // A pane that is wide and low has no height to spare for the controls.
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const bool is_low = room.x > ems(22) && room.x > 1.5F * room.y;
  if (is_low) ImGui::BeginChild("controls", {std::floor(std::min(0.48F * room.x, ems(16))), 0});
  const InspectorHost::Image& image = choose_image(view.host.images, state);
  edit_look(image, state);
  if (is_low) {
    ImGui::EndChild();
    ImGui::SameLine();
  }
  draw_picture(view.host, image, state);
}

}  // namespace kiln::inspector
