// The searchable list of pipelines.
#include <algorithm>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

std::string variant_of(std::span<const Define> defines) {
  std::string text;
  for (const Define& define : defines)
    text += define.name + (define.value.empty() ? "" : "=") + define.value + ' ';
  return text;
}

std::string last_stage(const PipelineStatus& status) {
  return std::string(status.shaders.empty() ? "" : to_string(status.shaders.back().reflection.stage));
}

bool matches(const ImGuiTextFilter& filter, Runtime& runtime, Pipeline pipeline) {
  const PipelineStatus& status = runtime.status(pipeline);
  const std::string text = status.name + ' ' + last_stage(status) + ' ' +
                           variant_of(runtime.defines(pipeline)) + state_of(status).first;
  return filter.PassFilter(text.c_str());
}

/// Returns whether it was clicked.
bool draw_pipeline_row(const View& view, Pipeline pipeline) {
  const PipelineStatus& status = view.runtime.status(pipeline);
  const auto [state, colour] = state_of(status);
  const float state_start =
      ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(state).x;
  const auto room = [&] { return state_start - ImGui::GetCursorPosX() - ImGui::GetStyle().ItemSpacing.x; };
  const std::string name = shortened(status.name, room() - ems(3), Keep::end);
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetColorU32(ImGuiCol_HeaderActive, 0.6F));
  const bool clicked = choice(static_cast<int>(pipeline.id), name, pipeline == view.memory.selected);
  if (clicked) view.memory.selected = pipeline;
  ImGui::PopStyleColor();
  ImGui::SameLine();

  const std::string details = last_stage(status) + ' ' + variant_of(view.runtime.defines(pipeline));
  const std::string shown = shortened(details, room());
  // The usual dim grey cannot be read on the selected row.
  ImGui::TextColored(ImColor(ImGui::GetColorU32(ImGuiCol_Text, 0.6F)), "%s", shown.c_str());
  if (shown != details || name != status.name) tip(status.name + '\n' + details);
  ImGui::SameLine();
  ImGui::SetCursorPosX(state_start);
  ImGui::TextColored(ImColor(colour), "%s", state);
  if (colour == error_colour && !status.shaders.empty())
    tip("The newest save is broken, so an earlier one is drawing");
  return clicked;
}

/// Returns whether one was clicked.
bool draw_pipelines(const View& view, std::size_t most_rows) {
  std::span<const Pipeline> pipelines = view.runtime.pipelines();
  const auto rows = static_cast<float>(std::min(pipelines.size(), most_rows));
  ImGuiTextFilter& search = view.memory.search.filter;
  if (pipelines.size() > 1 || search.IsActive()) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##search", "Search names, variants and states", search.InputBuf,
                                 sizeof search.InputBuf))
      search.Build();
  }
  std::vector<Pipeline> found;
  if (search.IsActive()) {
    found = view.memory.search.run(view.runtime);
    pipelines = found;
  }
  const ImGuiStyle& style = ImGui::GetStyle();
  const float height =
      rows * ImGui::GetTextLineHeightWithSpacing() - style.ItemSpacing.y + 2 * style.FramePadding.y + 1;
  if (!ImGui::BeginListBox("##pipelines", {-FLT_MIN, height})) return false;
  if (ImGui::IsWindowAppearing()) {
    const auto selected = std::ranges::find(pipelines, view.memory.selected) - pipelines.begin();
    ImGui::SetScrollY(static_cast<float>(selected) * ImGui::GetTextLineHeightWithSpacing());
  }
  bool clicked = false;
  for_visible_rows(pipelines.size(),
                   [&](std::size_t at) { clicked |= draw_pipeline_row(view, pipelines[at]); });
  ImGui::EndListBox();
  return clicked;
}

}  // namespace

std::pair<const char*, ImU32> state_of(const PipelineStatus& status) {
  const auto has = [&](Severity severity) {
    return std::ranges::count(status.diagnostics, severity, &Diagnostic::severity) != 0;
  };
  if (status.is_refused) return {status.shaders.empty() ? "broken" : "stale", error_colour};
  if (has(Severity::error)) return {"error", error_colour};
  if (status.shaders.empty()) return {"loading", neutral_colour};
  return has(Severity::warning) ? std::pair("warning", warning_colour) : std::pair("ok", good_colour);
}

std::vector<Pipeline> PipelineFilter::run(Runtime& runtime) {
  constexpr std::size_t tries_per_frame = 100;
  const std::span<const Pipeline> pipelines = runtime.pipelines();
  std::size_t tries = std::min(tries_per_frame, pipelines.size());
  if (text != filter.InputBuf || !std::ranges::equal(tried, pipelines)) {
    text = filter.InputBuf;
    tried.assign(pipelines.begin(), pipelines.end());
    tries = tried.size();
    passes.resize(tries);
  }
  for (; tries != 0; --tries) {
    next = (next + 1) % tried.size();
    passes[next] = matches(filter, runtime, tried[next]);
  }
  std::vector<Pipeline> found;
  for (std::size_t at = 0; at < tried.size(); ++at) {
    if (passes[at]) found.push_back(tried[at]);
  }
  return found;
}

void draw_pipeline_list(const View& view) {
  if (!view.runtime.pipelines().empty()) draw_pipelines(view, 6);
}

void draw_pipeline_menu(const View& view) {
  const PipelineStatus& status = view.status();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::SetNextItemWidth(width);
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, FLT_MAX});
  if (ImGui::BeginCombo("##pipeline", "")) {
    if (draw_pipelines(view, 12)) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
  }
  if (view.runtime.pipelines().empty()) return;

  // A combo's own text has one colour.
  const auto [state, colour] = state_of(status);
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float end = corner.x + width - ImGui::GetFrameHeight() - padding.x - ImGui::CalcTextSize(state).x;
  float start = corner.x + padding.x;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const auto add = [&](const std::string& text, ImGuiCol style, Keep keep) {
    if (end - start < ems(3)) return;
    const std::string shown = shortened(text, end - start - padding.x, keep);
    canvas.AddText({start, corner.y + padding.y}, ImGui::GetColorU32(style), shown.c_str());
    start += ImGui::CalcTextSize(shown.c_str()).x + padding.x;
  };
  add(status.name, ImGuiCol_Text, Keep::end);
  add(last_stage(status) + ' ' + variant_of(view.runtime.defines(view.memory.selected)),
      ImGuiCol_TextDisabled, Keep::start);
  canvas.AddText({end, corner.y + padding.y}, colour, state);
}

}  // namespace kiln::inspector
