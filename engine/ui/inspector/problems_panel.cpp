// The one list of errors and warnings.
#include <algorithm>
#include <set>

#include <kiln/utf8_path.hpp>

#include "panels.hpp"
#include "problems.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

void draw_problem_menu(const View& view, const Diagnostic& diagnostic) {
  if (!ImGui::BeginPopupContextItem("menu")) return;
  if (view.host.open_in_editor && ImGui::MenuItem("Open in editor", nullptr, false, !diagnostic.file.empty()))
    view.host.open_in_editor(utf8_path(diagnostic.file), diagnostic.line);
  if (ImGui::MenuItem("Copy")) ImGui::SetClipboardText(to_string(diagnostic).c_str());
  ImGui::EndPopup();
}

void go_to_problem(const View& view, const Diagnostic& diagnostic, Pipeline pipeline) {
  if (diagnostic.file.empty()) return;
  // The Code panel offers the selected pipeline's files.
  if (pipeline != Pipeline{}) view.memory.selected = pipeline;
  view.go_to(diagnostic.file, diagnostic.line, diagnostic.column);
  view.memory.code.wants_keyboard = true;
}

/// A dot, the place, and the message, which wraps in a column of its own.
void draw_problem_row(const View& view, const Diagnostic& diagnostic, Pipeline pipeline, bool names_place) {
  const bool is_note = diagnostic.severity == Severity::note;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const std::string place = names_place ? shortened(short_place(diagnostic), width / 3, Keep::end) : "";
  const float indent = ems(is_note ? 2 : 1);
  const float column = indent + (place.empty() ? 0 : ImGui::CalcTextSize(place.c_str()).x + ems(0.6F));
  const float height =
      ImGui::CalcTextSize(diagnostic.message.c_str(), nullptr, false, std::max(width - column, 1.0F)).y;

  ImGui::BeginGroup();
  if (ImGui::Selectable("##row", false, 0, {0, height})) go_to_problem(view, diagnostic, pipeline);
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) &&
      view.host.open_in_editor && !diagnostic.file.empty())
    view.host.open_in_editor(utf8_path(diagnostic.file), diagnostic.line);
  draw_problem_menu(view, diagnostic);
  const ImU32 colour = colour_of(diagnostic.severity);
  if (!is_note)
    ImGui::GetWindowDrawList()->AddCircleFilled({corner.x + ems(0.35F), corner.y + ems(0.5F)}, ems(0.27F),
                                                colour);
  ImGui::SetCursorScreenPos({corner.x + indent, corner.y});
  ImGui::TextColored(ImColor(colour), "%s", place.c_str());
  tip(diagnostic.file);
  ImGui::SetCursorScreenPos({corner.x + column, corner.y});
  coloured(is_note ? colour : ImGui::GetColorU32(ImGuiCol_Text), diagnostic.message);
  ImGui::EndGroup();
}

}  // namespace

std::string short_place(const Diagnostic& diagnostic) {
  std::string place = to_utf8(utf8_path(diagnostic.file).filename());
  if (place.empty() || diagnostic.line == 0) return place;
  place += ':' + std::to_string(diagnostic.line);
  return diagnostic.column == 0 ? place : place + ':' + std::to_string(diagnostic.column);
}

std::vector<Problem> gather_problems(Runtime& runtime, Pipeline selected, const Diagnostics& hosts) {
  std::vector<Problem> problems;
  std::set<std::tuple<std::uint32_t, std::uint32_t, std::string_view, std::string_view>> seen;
  const auto add = [&](const Diagnostics& diagnostics, Pipeline pipeline) {
    for (auto first = diagnostics.begin(); first != diagnostics.end();) {
      const auto next = std::find_if(first + 1, diagnostics.end(), [](const Diagnostic& later) {
        return later.severity != Severity::note;
      });
      if (seen.emplace(first->line, first->column, first->file, first->message).second)
        problems.push_back({&*first, {first + 1, next}, pipeline});
      first = next;
    }
  };
  add(runtime.status(selected).diagnostics, selected);
  for (const Pipeline pipeline : runtime.pipelines()) add(runtime.status(pipeline).diagnostics, pipeline);
  add(hosts, {});
  std::ranges::stable_sort(problems, std::greater(),
                           [](const Problem& problem) { return problem.diagnostic->severity; });
  return problems;
}

void draw_problems(const View& view) {
  constexpr std::size_t most_shown = 100;
  const std::vector<Problem> problems =
      gather_problems(view.runtime, view.memory.selected, view.host.diagnostics);
  if (problems.empty()) return remark("No problems.");
  int rows = 0;
  const auto draw_row = [&](const Diagnostic& diagnostic, Pipeline pipeline, bool names_place) {
    ImGui::PushID(rows++);
    draw_problem_row(view, diagnostic, pipeline, names_place);
    ImGui::PopID();
  };
  for (const Problem& problem : std::span(problems).first(std::min(problems.size(), most_shown))) {
    const Diagnostic& cause = *problem.diagnostic;
    draw_row(cause, problem.pipeline, true);
    for (const Diagnostic& note : problem.notes)
      draw_row(note, problem.pipeline, note.file != cause.file || note.line != cause.line);
  }
  if (problems.size() > most_shown) remark("and " + std::to_string(problems.size() - most_shown) + " more");
}

}  // namespace kiln::inspector
