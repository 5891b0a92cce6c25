#include "probe_values.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "widgets.hpp"

namespace kiln::inspector {

std::string place_in_source(const std::string& file, std::uint32_t line) {
  return line == 0 ? "(no line)" : to_utf8(utf8_path(file).filename()) + ':' + std::to_string(line);
}

float draw_swatch(const View& view, const ProbedValue& value, std::size_t run, ImVec2 corner) {
  const std::optional<std::array<double, 3>> colour = as_colour(value, run);
  if (!colour) return 0;
  const ImVec2 start{corner.x, corner.y + ems(0.1F)};
  const ImVec2 end{start.x + ems(0.8F), start.y + ems(0.8F)};
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(start, end, ImGui::GetColorU32(shown_colour(*colour, works_in_linear_light(view))));
  canvas.AddRect(start, end, neutral_colour);
  return ems(1.1F);
}

void draw_runs(std::span<const ProbedValue* const> values) {
  constexpr std::size_t most_values = 8;
  values = values.first(std::min(values.size(), most_values));
  std::size_t runs = 0;
  std::uint32_t ran = 0;
  for (const ProbedValue* value : values) {
    runs = std::max(runs, value->runs.size());
    ran = std::max(ran, value->run_count);
  }
  // In two halves side by side, if one column would not fit the display.
  const std::size_t halves =
      static_cast<float>(runs) * ems(1.3F) > ImGui::GetIO().DisplaySize.y * 0.8F ? 2 : 1;
  const std::size_t height = (runs + halves - 1) / halves;
  if (!ImGui::BeginTable("runs", static_cast<int>(halves * (values.size() + 1)),
                         ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit))
    return;
  for (std::size_t half = 0; half < halves; ++half) {
    ImGui::TableSetupColumn("run");
    for (const ProbedValue* value : values) ImGui::TableSetupColumn(value->name.c_str());
  }
  ImGui::TableHeadersRow();
  for (std::size_t cell = 0; cell < halves * height; ++cell) {
    const std::size_t run = cell / halves + cell % halves * height;
    ImGui::TableNextColumn();
    if (run < runs) ImGui::TextDisabled("%zu", run + 1);
    for (const ProbedValue* value : values) row({run < value->runs.size() ? format_run(*value, run) : ""});
  }
  ImGui::EndTable();
  if (ran > runs) ImGui::TextDisabled("The first %zu of %u runs.", runs, ran);
}

bool can_paint(const View& view) {
  const std::optional<Watch>& watch = view.debugger.watched();
  return watch && watch->kind == Watch::Kind::values;
}

bool is_painted(const View& view, const ProbedValue& value) {
  return can_paint(view) && view.debugger.watched()->painted &&
         view.debugger.report().painted == value.place();
}

void toggle_painting(const View& view, const ProbedValue& value) {
  Watch watch = *view.debugger.watched();
  watch.painted = is_painted(view, value) ? std::nullopt : std::optional(value.place());
  watch.paint_range = {0, 1};
  view.debugger.watch(watch);
}

std::string picture_caption(Debugger debugger) {
  const std::optional<Watch>& watch = debugger.watched();
  const std::optional<ValuePlace>& value = debugger.report().painted;
  if (!watch || !watch->painted || !value) return {};
  const std::string name = value->name.empty() ? "the value" : value->name;
  return "Showing " + (value->line == 0 ? name : name + " of " + place_in_source(value->file, value->line));
}

}  // namespace kiln::inspector
