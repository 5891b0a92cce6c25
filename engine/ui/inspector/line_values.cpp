// What the probe and the NaN finder have to say at the end of a line of code.
#include "probe_values.hpp"
#include "widgets.hpp"

namespace kiln::inspector {

float draw_line_values(const View& view, const std::string& file, std::uint32_t line, ImVec2 pen) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const auto put = [&](ImU32 colour, const std::string& text) {
    canvas.AddText(pen, colour, text.c_str());
    pen.x += ImGui::CalcTextSize(text.c_str()).x;
  };
  const WatchReport& report = view.debugger.report();
  for (const NanSource& source : report.nans) {
    if (source.line == line && source.file == file) put(error_colour, "  NaN starts here");
  }

  const bool is_hovered =
      ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  std::vector<const ProbedValue*> values;
  const ProbedValue* pointed = nullptr;
  for (const ProbedValue& value : report.trace.values) {
    if (value.line != line || value.file != file) continue;
    values.push_back(&value);
    const ImVec2 start = pen;
    put(probe_colour, "  ");
    pen.x += draw_swatch(view, value, 0, pen);
    put(is_painted(view, value) ? warning_colour : probe_colour, summarize(value));
    if (is_hovered && ImGui::IsMouseHoveringRect(start, {pen.x, pen.y + ems(1)})) pointed = &value;
  }
  if (pointed == nullptr) return pen.x;

  ImGui::BeginTooltip();
  draw_runs(values);
  if (can_paint(view)) ImGui::TextDisabled("Right-click to show it over the picture, or to stop.");
  ImGui::EndTooltip();
  if (can_paint(view) && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) toggle_painting(view, *pointed);
  return pen.x;
}

}  // namespace kiln::inspector
