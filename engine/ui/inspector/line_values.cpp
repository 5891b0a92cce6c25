// What the probe and the NaN finder say of a line, at its end in the code.
#include <algorithm>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

/// "d = 1 | 0.5 | 0.25 ... (40 runs)"
std::string summary_of(const ProbedValue& value) {
  const std::size_t shown = std::min<std::size_t>(value.runs.size(), value.runs[0].size() == 1 ? 3 : 1);
  std::string text = value.name.empty() ? "" : value.name + " = ";
  for (std::size_t run = 0; run < shown; ++run) text += (run == 0 ? "" : " | ") + format_run(value, run);
  return value.run_count > shown ? text + " ... (" + std::to_string(value.run_count) + " runs)" : text;
}

}  // namespace

float draw_line_values(const View& view, const std::string& file, std::uint32_t line, ImVec2 pen) {
  const auto put = [&](ImU32 colour, const std::string& text) {
    ImGui::GetWindowDrawList()->AddText({pen.x + ems(1), pen.y}, colour, text.c_str());
    pen.x += ems(1) + ImGui::CalcTextSize(text.c_str()).x;
  };
  const WatchReport& report = view.debugger.report();
  for (const NanSource& source : report.nans) {
    if (source.line == line && source.file == file) put(error_colour, "NaN starts here");
  }
  const ImVec2 start = pen;
  std::vector<const ProbedValue*> values;
  for (const ProbedValue& value : report.trace.values) {
    if (value.line != line || value.file != file) continue;
    values.push_back(&value);
    put(probe_colour, summary_of(value));
  }
  if (!values.empty() && ImGui::IsWindowHovered() &&
      ImGui::IsMouseHoveringRect(start, {pen.x, pen.y + ems(1)})) {
    ImGui::BeginTooltip();
    draw_runs(values);
    ImGui::EndTooltip();
  }
  return pen.x;
}

}  // namespace kiln::inspector
