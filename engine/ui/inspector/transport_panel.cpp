// The host's clock: play, step, restart, and a timeline to scrub.
#include <algorithm>
#include <cmath>

#include "icons.hpp"
#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

constexpr double shortest_timeline_seconds = 10;
constexpr double latest_time = 1e9;

void draw_timeline(InspectorHost::Clock& clock, double length, float width) {
  ImGui::InvisibleButton("timeline", {width, ImGui::GetFrameHeight()});
  const float knob = ems(0.36F);
  const float start = ImGui::GetItemRectMin().x + knob + 1;
  const float end = ImGui::GetItemRectMax().x - knob - 1;
  const double pointed = length * std::clamp((ImGui::GetMousePos().x - start) / (end - start), 0.0F, 1.0F);
  if (ImGui::IsItemActive()) {
    clock.time = pointed;
    clock.paused = true;
  }
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetTooltip("%.2f s", pointed);

  const float middle = std::floor((ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2);
  const float half = std::round(ems(0.13F));
  const float now = start + (end - start) * static_cast<float>(std::clamp(clock.time / length, 0.0, 1.0));
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({start, middle - half}, {end, middle + half}, ImGui::GetColorU32(ImGuiCol_Button),
                       half);
  canvas.AddRectFilled({start, middle - half}, {now, middle + half}, ImGui::GetColorU32(ImGuiCol_SliderGrab),
                       half);
  canvas.AddCircleFilled({now, middle}, knob, ImGui::GetColorU32(ImGuiCol_SliderGrabActive));
}

}  // namespace

void draw_transport(const View& view) {
  if (view.host.clock == nullptr) return;
  InspectorHost::Clock& clock = *view.host.clock;
  const float joint = std::round(ems(0.15F));
  if (icon_button("play", clock.paused ? Icon::play : Icon::pause)) clock.paused = !clock.paused;
  tip(clock.paused ? "Play" : "Pause. Edits and parameters still show.");
  ImGui::SameLine(0, joint);
  if (icon_button("step", Icon::step)) clock.paused = clock.step = true;
  tip("Step one frame");
  ImGui::SameLine(0, joint);
  if (icon_button("restart", Icon::restart)) {
    clock.time = 0;
    clock.restart = true;
  }
  tip("Restart from the first frame");

  ImGui::SameLine();
  ImGui::SetNextItemWidth(ems(4.4F));
  const double earliest = 0;
  if (ImGui::DragScalar("##time", ImGuiDataType_Double, &clock.time, 0.02F, &earliest, &latest_time, "%.2f s",
                        ImGuiSliderFlags_AlwaysClamp))
    clock.paused = true;
  tip("Drag it, or double-click to type a time");

  // The timeline doubles when the clock reaches its end, and holds still while the user scrubs back.
  double& length = view.memory.timeline_seconds;
  if (length == 0 || (clock.time < 1 && !clock.paused)) length = shortest_timeline_seconds;
  while (length < std::min(clock.time, latest_time)) length *= 2;
  ImGui::SameLine();
  draw_timeline(clock, length, std::max(ImGui::GetContentRegionAvail().x, ems(2)));
}

}  // namespace kiln::inspector
