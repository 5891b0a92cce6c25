#include "engine/app/toolbar.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/ui/common/style.hpp"
#include "engine/ui/inspector/icons.hpp"
#include "engine/ui/inspector/widgets.hpp"

namespace kiln::app {
namespace {

using inspector::ems;
using inspector::Icon;
using inspector::tip;

constexpr VkExtent2D usual_picture_sizes[] = {{640, 360},   {1280, 720}, {1920, 1080},
                                              {3840, 2160}, {512, 512},  {1024, 1024}};
constexpr int largest_picture_side = 16384;

std::string size_text(VkExtent2D size) { return fmt::format("{} \u00D7 {}", size.width, size.height); }
std::string zoom_text(double zoom) { return fmt::format("{:.0f}%", 100 * zoom); }

/// Its width does not follow its text, so that its neighbours stay where they are.
bool begin_menu_button(const char* id, const std::string& text, float width, const char* about) {
  if (ImGui::Button((text + "###" + id).c_str(), {std::round(width), 0})) ImGui::OpenPopup(id);
  tip(about);
  if (ImGui::IsPopupOpen(id)) {
    // ImGui does not keep a popup in the window once it is given a place.
    const bool opens_left = ImGui::GetItemRectMin().x + ems(10) > ImGui::GetIO().DisplaySize.x;
    const float x = opens_left ? ImGui::GetItemRectMax().x : ImGui::GetItemRectMin().x;
    ImGui::SetNextWindowPos({x, ImGui::GetItemRectMax().y + 2}, ImGuiCond_Always,
                            {opens_left ? 1.0F : 0.0F, 0});
  }
  return ImGui::BeginPopup(id);
}

bool pane_button(const char* title, bool is_on, const char* about) {
  ImGui::PushStyleColor(ImGuiCol_Button, is_on ? ImGui::GetColorU32(ImGuiCol_Button) : 0);
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetColorU32(is_on ? ImGuiCol_Text : ImGuiCol_TextDisabled));
  const bool clicked = ImGui::Button(title);
  ImGui::PopStyleColor(2);
  tip(about);
  return clicked;
}

void draw_bar(const char* id, ui::Rect place, float row_height, const std::function<void()>& contents) {
  ImGui::GetBackgroundDrawList()->AddRectFilled(place.low, place.high, ui::frame_colour);
  ui::draw_bare_tile(id, place,
                     {ImGui::GetStyle().WindowPadding.x, std::floor((place.size().y - row_height) / 2)},
                     contents);
}

void draw_reading(const Viewport::Reading& reading) {
  const auto& [pixel, value] = reading;
  const inspector::CodeFont font(ui::code_font());
  const std::string place = fmt::format("{}, {}", pixel[0], pixel[1]);
  const std::string numbers =
      fmt::format("{:6.3f} {:6.3f} {:6.3f} {:6.3f}", value[0], value[1], value[2], value[3]);
  const ImGuiStyle& style = ImGui::GetStyle();
  ImGui::SetCursorPosX(ImGui::GetWindowWidth() - style.WindowPadding.x -
                       ImGui::CalcTextSize((place + numbers).c_str()).x - ems(1) - 2 * style.ItemSpacing.x);
  ImGui::TextDisabled("%s", place.c_str());
  ImGui::SameLine();
  // As the window shows it, with NaN as black.
  const auto level = [&](std::size_t channel) {
    return static_cast<float>(std::fmin(std::fmax(value[channel], 0), 1));
  };
  ImGui::ColorButton("##colour", {level(0), level(1), level(2), 1}, ImGuiColorEditFlags_NoTooltip,
                     {ems(1), ems(1)});
  ImGui::SameLine();
  ImGui::TextUnformatted(numbers.c_str());
}

}  // namespace

void Toolbar::draw(ui::Rect place, const InspectorPanels& panels) {
  draw_bar("##toolbar", place, ImGui::GetFrameHeight(), [&] {
    const float least_transport = ems(14);
    const float room = ImGui::GetContentRegionAvail().x;
    std::size_t shown = group_count;
    while (shown > 0 && least_transport + width_of_tools(shown) > room) --shown;
    if (ImGui::BeginChild("transport",
                          {std::max(room - width_of_tools(shown), 1.0F), ImGui::GetFrameHeight()}, false,
                          ImGuiWindowFlags_NoScrollbar))
      panels.draw(Panel::transport);
    ImGui::EndChild();
    for (std::size_t group = 0; group < shown; ++group) {
      ImGui::SameLine(0, gap_before(group));
      draw_group(group, panels);
    }
    if (shown == group_count) return;

    ImGui::SameLine();
    if (!begin_menu_button("more", "\u00BB", ImGui::GetFrameHeight(), "The tools that do not fit")) return;
    for (std::size_t group = shown; group < group_count; ++group) draw_group(group, panels);
    ImGui::EndPopup();
  });
}

float Toolbar::gap_before(std::size_t group) {
  if (group == rate_and_size) return ImGui::GetStyle().ItemSpacing.x;
  return std::round(ems(group == zoom_menu ? 0.15F : 0.8F));
}

float Toolbar::width_of_tools(std::size_t shown) const {
  float width = shown < group_count ? ImGui::GetStyle().ItemSpacing.x + ImGui::GetFrameHeight() : 0;
  for (std::size_t group = 0; group < shown; ++group) width += gap_before(group) + group_widths_[group];
  return width;
}

void Toolbar::draw_group(std::size_t group, const InspectorPanels& panels) {
  const float start = ImGui::GetCursorScreenPos().x;
  switch (group) {
    case rate_and_size:
      draw_frame_rate();
      draw_size_menu();
      break;
    case zoom_menu:
      draw_zoom_menu();
      break;
    case capture_buttons:
      draw_capture_buttons();
      break;
    case pane_buttons:
      draw_pane_buttons();
      break;
    case key_list:
      panels.draw(Panel::shortcuts);
      break;
    default:
      break;
  }
  group_widths_[group] = ImGui::GetItemRectMax().x - start;
}

void Toolbar::draw_frame_rate() {
  counted_frames_ += 1;
  counted_seconds_ += ImGui::GetIO().DeltaTime;
  if (counted_seconds_ >= 0.5F)
    frames_per_second_ = std::exchange(counted_frames_, 0) / std::exchange(counted_seconds_, 0);
  const float end = ImGui::GetCursorPosX() + std::round(ems(3.7F));
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled(frames_per_second_ < 10 ? "%.1f fps" : "%.0f fps", frames_per_second_);
  if (frames_per_second_ > 0) tip(fmt::format("{:.1f} ms a frame", 1000 / frames_per_second_));
  ImGui::SameLine(end);
}

void Toolbar::draw_size_menu() {
  const VkExtent2D now = viewport_.picture_size();
  std::optional<VkExtent2D>& chosen = viewport_.chosen_size;
  ImGui::BeginDisabled(viewport_.is_size_locked);
  const bool is_open = begin_menu_button("size", size_text(now), ems(6.4F), "The picture's size, in pixels");
  if (is_open) {
    if (ImGui::IsWindowAppearing()) typed_size_ = {static_cast<int>(now.width), static_cast<int>(now.height)};
    if (ImGui::MenuItem("As the viewport", nullptr, !chosen)) chosen.reset();
    for (const VkExtent2D size : usual_picture_sizes) {
      const bool is_chosen = chosen && chosen->width == size.width && chosen->height == size.height;
      if (ImGui::MenuItem(size_text(size).c_str(), nullptr, is_chosen)) chosen = size;
    }
    ImGui::Separator();
    ImGui::SetNextItemWidth(ems(8));
    ImGui::InputInt2("##typed", typed_size_.data());
    const auto side = [](int typed) {
      return static_cast<std::uint32_t>(std::clamp(typed, 1, largest_picture_side));
    };
    if (ImGui::IsItemDeactivatedAfterEdit()) chosen = {side(typed_size_[0]), side(typed_size_[1])};
    ImGui::EndPopup();
  }
  ImGui::EndDisabled();
}

void Toolbar::draw_zoom_menu() {
  PicturePlacement& placement = viewport_.placement;
  if (!begin_menu_button("zoom", zoom_text(placement.scale()), ems(3.8F),
                         "Zoom. On the picture, Ctrl+wheel zooms and Ctrl+right-drag pans."))
    return;
  if (ImGui::MenuItem("Fit", nullptr, placement.is_fitted())) placement.set_zoom(0);
  for (const double zoom : {0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0}) {
    if (ImGui::MenuItem(zoom_text(zoom).c_str(), nullptr,
                        !placement.is_fitted() && placement.scale() == zoom))
      placement.set_zoom(zoom);
  }
  ImGui::EndPopup();
}

void Toolbar::draw_capture_buttons() {
  if (inspector::icon_button("screenshot", Icon::camera)) captures_.ask_for_screenshot();
  tip("Save the picture as a PNG (F12)");
  ImGui::SameLine(0, std::round(ems(0.15F)));
  const bool is_recording = captures_.is_recording();
  ImGui::BeginDisabled(!is_recording && captures_.clip() != nullptr);
  if (inspector::icon_button("record", is_recording ? Icon::stop : Icon::record)) {
    is_recording ? captures_.stop_clip() : captures_.start_clip(clip_extension_, viewport_.picture_size());
    if (captures_.is_recording()) clock_.paused = false;
  }
  ImGui::EndDisabled();
  tip(is_recording ? "Stop, and save the clip" : fmt::format("Record a clip ({})", clip_extension_));
  ImGui::SameLine(0, 1);
  if (inspector::icon_button("formats", Icon::more)) ImGui::OpenPopup("format");
  tip("The next clip's format");
  if (!ImGui::BeginPopup("format")) return;
  constexpr std::pair<const char*, const char*> formats[] = {
      {"MP4", ".mp4"}, {"WebM", ".webm"}, {"GIF", ".gif"}};
  for (const auto& [name, extension] : formats) {
    if (ImGui::MenuItem(name, nullptr, std::string_view(extension) == clip_extension_))
      clip_extension_ = extension;
  }
  ImGui::EndPopup();
}

void Toolbar::draw_pane_buttons() {
  using Editor = Panes::Editor;
  const float joint = std::round(ems(0.15F));
  if (panes_.has_graphs()) {
    if (pane_button("Graph", panes_.editor() == Editor::graph, "Show or hide the graph editor (F3)"))
      panes_.toggle(Editor::graph);
    ImGui::SameLine(0, joint);
  }
  if (pane_button("Code", panes_.editor() == Editor::code, "Show or hide the code (F2)"))
    panes_.toggle(Editor::code);
  ImGui::SameLine(0, joint);
  if (pane_button("Inspector", panes_.has_inspector(), "Show or hide the inspector"))
    panes_.set_inspector(!panes_.has_inspector());
}

void draw_status_bar(ui::Rect place, const ui::Notices& notices, const std::string& standing,
                     const std::optional<Viewport::Reading>& reading) {
  draw_bar("##status", place, ImGui::GetTextLineHeight(), [&] {
    const ui::Notice notice =
        notices.current().value_or(ui::Notice{standing, ImGui::GetColorU32(ImGuiCol_TextDisabled)});
    const std::string shown =
        inspector::shortened(notice.text, ImGui::GetContentRegionAvail().x - (reading ? ems(23) : 0));
    ImGui::TextColored(ImColor(notice.colour), "%s", shown.c_str());
    if (shown != notice.text) tip(notice.text);
    if (!reading) return;
    ImGui::SameLine();
    draw_reading(*reading);
  });
}

}  // namespace kiln::app
