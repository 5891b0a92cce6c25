// Where the time goes: on the device, and from a save to the pixel.
#include <algorithm>
#include <numeric>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

const char* describe_reload(Road road) {
  constexpr std::array texts{"failed", "new pipeline", "numbers only", "same code"};
  return texts[static_cast<std::size_t>(road)];
}

double to_milliseconds(std::chrono::nanoseconds duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

/// In the code's font, so that the points of a column line up.
void draw_figure(const View& view, const char* format, double number) {
  const CodeFont font(view.host.code_font);
  ImGui::Text(format, number);
}

void draw_pass_time(const View& view, Pipeline pipeline) {
  const PassHistory& history = view.memory.pass_times[pipeline];
  const auto& times = history.milliseconds;
  const float mean = std::accumulate(times.begin(), times.end(), 0.0F) /
                     static_cast<float>(std::clamp<std::size_t>(history.count, 1, times.size()));
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(view.runtime.status(pipeline).name.c_str());
  ImGui::TableNextColumn();
  draw_figure(view, "%7.3f", mean);
  ImGui::TableNextColumn();
  ImGui::PushID(static_cast<int>(pipeline.id));
  ImGui::PlotLines("##times", times.data(), static_cast<int>(times.size()),
                   static_cast<int>(history.count % times.size()), nullptr, 0,
                   std::max(1.1F * std::ranges::max(times), 1e-4F),
                   {ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()});
  ImGui::PopID();
}

void draw_last_reload(const View& view) {
  const PipelineStatus& status = view.status();
  double total = 0;
  for (const StepTime& step : status.steps) total += to_milliseconds(step.duration);
  if (total <= 0) return remark("Nothing has loaded yet.");
  ImGui::Text("%.1f ms from the save to the pixel: %s", total, describe_reload(status.road));
  if (begin_table("steps", {"step", "ms", "share"})) {
    for (const StepTime& step : status.steps) {
      row({step.step});
      ImGui::TableNextColumn();
      draw_figure(view, "%7.2f", to_milliseconds(step.duration));
      ImGui::TableNextColumn();
      ImGui::ProgressBar(static_cast<float>(to_milliseconds(step.duration) / total),
                         {-FLT_MIN, ImGui::GetTextLineHeight()}, "");
    }
    ImGui::EndTable();
  }
  if (!status.numbers_off.empty()) remark("Number edits need a new pipeline: " + status.numbers_off + '.');
}

void draw_history(const View& view) {
  const std::deque<ReloadRecord>& history = view.runtime.history().latest;
  if (!begin_table("history", {"save", "ms to build", "reload", "pipeline"})) return;
  for_visible_rows(history.size(), [&](std::size_t age) {
    const ReloadRecord& record = history[history.size() - 1 - age];
    row({std::to_string(view.runtime.history().count - age)});
    ImGui::TableNextColumn();
    if (record.road != Road::none) draw_figure(view, "%7.1f", to_milliseconds(record.duration));
    ImGui::TableNextColumn();
    ImGui::TextColored(ImColor(record.road == Road::none ? error_colour : ImGui::GetColorU32(ImGuiCol_Text)),
                       "%s", describe_reload(record.road));
    const std::string& name = view.runtime.status(record.pipeline).name;
    row({name.empty() ? "(removed)" : name});
  });
  ImGui::EndTable();
}

}  // namespace

void record_pass_times(const View& view) {
  std::map<Pipeline, PassHistory>& histories = view.memory.pass_times;
  if (histories.size() > view.host.passes.size()) histories.clear();
  for (const InspectorHost::Pass& pass : view.host.passes) {
    if (!pass.gpu_milliseconds) continue;
    PassHistory& history = histories[pass.pipeline];
    history.milliseconds[history.count++ % history.milliseconds.size()] =
        static_cast<float>(*pass.gpu_milliseconds);
  }
}

void draw_times(const View& view) {
  const std::vector<InspectorHost::Pass>& passes = view.host.passes;
  if (!view.memory.pass_times.empty() &&
      ImGui::CollapsingHeader("On the device", ImGuiTreeNodeFlags_DefaultOpen) &&
      begin_table("passes", {"pass", "ms", "the last 120 frames"})) {
    for_visible_rows(passes.size(), [&](std::size_t at) { draw_pass_time(view, passes[at].pipeline); });
    ImGui::EndTable();
  }
  if (ImGui::CollapsingHeader("Last reload", ImGuiTreeNodeFlags_DefaultOpen)) draw_last_reload(view);
  if (ImGui::CollapsingHeader("History", ImGuiTreeNodeFlags_DefaultOpen)) draw_history(view);
}

}  // namespace kiln::inspector
