// The part of the Probe tab that shows a trace: the fragments at the place, and the chosen one's values.
#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "probe_values.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

ImU32 colour_of_fate(Fate fate) {
  if (fate == Fate::seen || fate == Fate::blended) return good_colour;
  return fate == Fate::unknown || fate == Fate::overdrawn ? warning_colour : neutral_colour;
}

/// In a table's cell, with its swatch. A float gives up digits before a vector gives up components.
void draw_fitted_run(const View& view, const ProbedValue& value, std::size_t run) {
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + draw_swatch(view, value, run, ImGui::GetCursorScreenPos()));
  const CodeFont font(view.host.code_font);
  const float width = ImGui::GetContentRegionAvail().x;
  std::string text;
  for (int digits = 5; digits >= 2 && (text.empty() || ImGui::CalcTextSize(text.c_str()).x > width); --digits)
    text = format_run(value, run, digits);
  ImGui::TextUnformatted(shortened(std::move(text), width).c_str());
}

void draw_invocation(const View& view, const ProbeTrace& trace, std::uint32_t number) {
  const ProbedInvocation& invocation = trace.all[number - 1];
  ImGui::TableNextColumn();
  if (ImGui::Selectable(std::to_string(number).c_str(), number == trace.chosen,
                        ImGuiSelectableFlags_SpanAllColumns)) {
    Watch watch = *view.debugger.watched();
    watch.invocation = view.memory.probe.listed_choice = number;
    view.debugger.watch(watch);
  }
  std::string fate = trace.stage == Stage::fragment ? std::string(to_string(invocation.fate)) : "ran";
  if (trace.samples > 1 && invocation.samples != 0)
    fate += ' ' + std::to_string(invocation.samples) + '/' + std::to_string(trace.samples);
  if (invocation.wrote_nan) fate += ", NaN";
  ImGui::TableNextColumn();
  ImGui::TextColored(ImColor(invocation.wrote_nan ? error_colour : colour_of_fate(invocation.fate)), "%s",
                     fate.c_str());
  ImGui::TableNextColumn();
  if (invocation.depth) ImGui::Text("z %.6g", *invocation.depth);
  ImGui::TableNextColumn();
  if (invocation.colour)
    draw_fitted_run(view,
                    {.name = "colour", .runs = {{invocation.colour->begin(), invocation.colour->end()}}}, 0);
}

void draw_invocations(const View& view, const ProbeTrace& trace) {
  const float row_height = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
  const float most_rows = std::clamp(ImGui::GetContentRegionAvail().y / row_height / 3, 2.5F, 8.5F);
  const float height = std::min(static_cast<float>(trace.all.size()), most_rows) * row_height + 2;
  constexpr ImGuiTableFlags flags = ImGuiTableFlags_ScrollY | ImGuiTableFlags_BordersOuter |
                                    ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_NoSavedSettings;
  if (!ImGui::BeginTable("invocations", 4, flags, {0, height})) return;
  for (const float width : {2.6F, 6.0F, 5.6F})
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, ems(width));
  ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
  for_visible_rows(trace.all.size(),
                   [&](std::size_t at) { draw_invocation(view, trace, static_cast<std::uint32_t>(at + 1)); });
  const bool is_new_choice = view.debugger.report().ready &&
                             std::exchange(view.memory.probe.listed_choice, trace.chosen) != trace.chosen;
  if (is_new_choice) ImGui::SetScrollY((static_cast<float>(trace.chosen) - 0.5F) * row_height - height / 2);
  ImGui::EndTable();
}

/// Returns whether the pointer is on it.
bool draw_value(const View& view, const ProbedValue& value, bool is_input, float text_width) {
  ImGui::TableNextColumn();
  if (can_paint(view)) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::PushStyleColor(ImGuiCol_FrameBg, IM_COL32(140, 143, 160, 110));
    if (ImGui::RadioButton("##paint", is_painted(view, value))) toggle_painting(view, value);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    tip("Show this value over the whole picture");
  }
  ImGui::TableNextColumn();
  const float start = ImGui::GetCursorScreenPos().x;
  const std::string place = is_input ? "input" : place_in_source(value.file, value.line);
  ImGui::TextDisabled("%s", shortened(place, text_width, Keep::end).c_str());
  const bool is_pointed = ImGui::IsWindowHovered() && ImGui::GetMousePos().x >= start &&
                          ImGui::GetMousePos().y >= ImGui::GetItemRectMin().y &&
                          ImGui::GetMousePos().y < ImGui::GetItemRectMax().y;
  if (is_pointed && value.line != 0 && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    view.go_to(value.file, value.line);
  row({shortened(value.name, text_width, Keep::end),
       value.run_count > 1 ? std::to_string(value.run_count) : ""});
  ImGui::TableNextColumn();
  draw_fitted_run(view, value, value.runs.size() - 1);
  return is_pointed;
}

void draw_values(const View& view, const ProbeTrace& trace) {
  const float text_width = ImGui::GetContentRegionAvail().x * 0.28F;
  if (!begin_table("values", {"##paint", "line", "name", "runs", "last value recorded"})) return;
  const ProbedValue* pointed = nullptr;
  for_visible_rows(trace.inputs.size() + trace.values.size(), [&](std::size_t at) {
    const bool is_input = at < trace.inputs.size();
    const ProbedValue& value = is_input ? trace.inputs[at] : trace.values[at - trace.inputs.size()];
    ImGui::PushID(static_cast<int>(at));
    if (draw_value(view, value, is_input, text_width)) pointed = &value;
    ImGui::PopID();
  });
  ImGui::EndTable();
  if (pointed == nullptr) return;
  ImGui::BeginTooltip();
  if (pointed->line != 0) ImGui::TextDisabled("%s:%u", pointed->file.c_str(), pointed->line);
  draw_runs({&pointed, 1});
  ImGui::EndTooltip();
}

void seek_values(const View& view, const ProbeTrace& trace) {
  const bool has_any =
      std::ranges::count(trace.values, to_utf8(view.memory.code.file), &ProbedValue::file) != 0;
  if (!has_any || !view.memory.probe.was_code_open)
    view.go_to(trace.values.back().file, trace.values.back().line);
}

}  // namespace

void draw_trace(const View& view, const ProbeTrace& trace) {
  const bool is_lost = trace.stage == Stage::fragment && trace.chosen != 0 &&
                       colour_of_fate(trace.all[trace.chosen - 1].fate) != good_colour;
  coloured(is_lost ? warning_colour : ImGui::GetColorU32(ImGuiCol_TextDisabled), describe_choice(trace));
  if (!trace.caveat.empty()) remark(trace.caveat);
  if (trace.chosen == 0) return;
  if (trace.truncated) coloured(warning_colour, "The trace is full, so its end is missing.");
  if (!trace.values.empty() && std::exchange(view.memory.probe.seeks_values, false)) seek_values(view, trace);
  if (trace.all.size() > 1) draw_invocations(view, trace);
  draw_values(view, trace);
}

}  // namespace kiln::inspector
