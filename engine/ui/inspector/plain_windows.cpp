// `draw_inspector`: the panels in two floating windows, for a host that has no layout of its own.
#include <algorithm>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln {
namespace inspector {
namespace {

/// Down the right side, where it stays when the display is resized. A place that was remembered from a larger
/// display is not kept.
bool begin_main_window(UiState& memory, bool* open) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float margin = ems(0.5F);
  const ImVec2 size{std::min(ems(main_window_ems), display.x - 2 * margin), display.y - 2 * margin};
  const ImVec2 place{display.x - size.x - margin, margin};
  ImGui::SetNextWindowPos(place, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSize(size, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSizeConstraints({std::min(ems(16), size.x), std::min(ems(8), size.y)}, display);
  const ImVec2 before = std::exchange(memory.display, display);
  if (before.x > 0 && display.x > 0 && (before.x != display.x || before.y != display.y)) {
    ImGui::SetNextWindowPos({memory.place.x + display.x - before.x, memory.place.y});
    if (memory.place.y + memory.size.y > before.y - ems(2))
      ImGui::SetNextWindowSize({memory.size.x, memory.size.y + display.y - before.y});
  }
  const bool visible = ImGui::Begin("Kiln", open);
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
      ImGui::GetWindowPos().x + ImGui::GetWindowWidth() / 2 > display.x)
    ImGui::SetWindowPos(place);
  memory.place = ImGui::GetWindowPos();
  memory.size = ImGui::GetWindowSize();
  return visible;
}

void draw_top_row(const InspectorPanels& panels, const View& view) {
  if (view.host.clock != nullptr) {
    if (ImGui::BeginChild("transport", {-ems(7.5F), ImGui::GetFrameHeight()}, false,
                          ImGuiWindowFlags_NoScrollbar))
      panels.draw(Panel::transport);
    ImGui::EndChild();
    ImGui::SameLine();
  }
  if (ImGui::Button("Code")) view.memory.code.set_open = !view.memory.code.is_open;
  tip("Show or hide the source and its disassembly");
  ImGui::SameLine();
  panels.draw(Panel::shortcuts);
}

void draw_main_window(const InspectorPanels& panels, const View& view) {
  draw_top_row(panels, view);
  panels.draw(Panel::pipelines);
  // The problems always have their room, so that nothing moves when one comes.
  const float footer = std::min(ems(5), ImGui::GetContentRegionAvail().y / 3);
  if (ImGui::BeginChild("tabs", {0, -footer})) panels.draw(Panel::tabs);
  ImGui::EndChild();
  ImGui::Separator();
  if (ImGui::BeginChild("problems")) panels.draw(Panel::problems);
  ImGui::EndChild();
}

}  // namespace
}  // namespace inspector

void draw_inspector(Runtime& runtime, bool* open) { draw_inspector(runtime, {}, open); }

void draw_inspector(Runtime& runtime, const InspectorHost& host, bool* open) {
  using namespace inspector;
  const InspectorPanels panels(runtime, host);
  const View view = view_of(runtime, host);
  CodeState& code = view.memory.code;
  if (host.windows != nullptr && host.windows->code_is_open != code.is_open)
    code.set_open = host.windows->code_is_open;

  if (begin_main_window(view.memory, open)) draw_main_window(panels, view);
  ImGui::End();
  if (panels.was_drawn(Panel::probe)) pick_from_background(view);
  draw_code_window(view);
  view.memory.drawn[static_cast<std::size_t>(Panel::code)] = code.is_open;
  panels.draw_probe_mark(*ImGui::GetBackgroundDrawList(), {});
  if (host.windows != nullptr) *host.windows = {code.is_open, view.memory.size.x};
}

}  // namespace kiln
