// What came of the last save: its diagnostics, and where its time went.
#include <imgui.h>

#include "panels.hpp"

namespace kiln::inspector {
namespace {

ImVec4 colour_of(Severity severity) {
  if (severity == Severity::error) return {1.0F, 0.45F, 0.4F, 1.0F};
  if (severity == Severity::warning) return {1.0F, 0.8F, 0.35F, 1.0F};
  return ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
}

const char* describe(Road road) {
  if (road == Road::numbers) return "numbers only, no new pipeline";
  return road == Road::unchanged ? "same code as before" : "new pipeline";
}

double milliseconds(std::chrono::nanoseconds duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

}  // namespace

void draw_diagnostics(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour_of(diagnostic.severity));
    ImGui::TextWrapped("%s", to_string(diagnostic).c_str());
    ImGui::PopStyleColor();
  }
}

void draw_reload(const PipelineStatus& status) {
  double total = 0;
  for (const StepTime& step : status.steps) total += milliseconds(step.duration);
  ImGui::Text("%.1f ms: %s", total, describe(status.road));

  if (total > 0 && ImGui::BeginTable("steps", 3, ImGuiTableFlags_SizingFixedFit)) {
    ImGui::TableSetupColumn("step");
    ImGui::TableSetupColumn("time");
    ImGui::TableSetupColumn("share", ImGuiTableColumnFlags_WidthStretch);
    for (const StepTime& step : status.steps) {
      ImGui::TableNextColumn();
      ImGui::TextUnformatted(step.step.c_str());
      ImGui::TableNextColumn();
      ImGui::Text("%8.2f ms", milliseconds(step.duration));
      ImGui::TableNextColumn();
      ImGui::ProgressBar(static_cast<float>(milliseconds(step.duration) / total),
                         {-FLT_MIN, ImGui::GetTextLineHeight()}, "");
    }
    ImGui::EndTable();
  }
  if (!status.numbers_off.empty())
    ImGui::TextWrapped("Number edits need a new pipeline: %s.", status.numbers_off.c_str());
}

}  // namespace kiln::inspector
