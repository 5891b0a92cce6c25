#include "code_marks.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "widgets.hpp"

namespace kiln::inspector {
namespace {

/// From and to, on the screen. The text may have changed since it was compiled, and a place at the line's end
/// gets the width of a character.
std::pair<float, float> extent_of(const Diagnostic& diagnostic, std::string_view text,
                                  const LineLayout& layout) {
  const bool is_whole = diagnostic.column == 0;
  const float from = layout.x_of(is_whole ? leading_blanks(text) : diagnostic.column - 1);
  const float to =
      layout.x_of(is_whole ? text.size() : std::max(diagnostic.end_column, diagnostic.column + 1) - 1);
  return {from, std::max(to, from + ems(0.5F))};
}

}  // namespace

CodeMarks::CodeMarks(const View& view, const std::filesystem::path& file) {
  const std::string name = to_utf8(file);
  add(view.host.diagnostics, name);
  add(view.status().diagnostics, name);
  if (std::ranges::count(view.status().files, file) != 0) return;
  for (const Pipeline pipeline : view.runtime.pipelines())
    add(view.runtime.status(pipeline).diagnostics, name);
}

void CodeMarks::add(std::span<const Diagnostic> diagnostics, const std::string& file) {
  const auto is_note = [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::note; };
  // Pipelines that share a file, and the host, may all report the same.
  const std::size_t earlier = marks_.size();
  for (auto at = diagnostics.begin(); at != diagnostics.end(); ++at) {
    if (is_note(*at) || at->line == 0 || at->file != file) continue;
    if (std::ranges::none_of(std::span(marks_).first(earlier),
                             [&](const auto& mark) { return mark[0] == *at; }))
      marks_.emplace_back(at, std::find_if_not(at + 1, diagnostics.end(), is_note));
  }
}

std::optional<ImU32> CodeMarks::colour_of_line(std::size_t line) const {
  std::optional<Severity> worst;
  for (const auto& mark : marks_) {
    if (mark[0].line == line) worst = std::max(worst.value_or(Severity::note), mark[0].severity);
  }
  return worst ? std::optional(colour_of(*worst)) : std::nullopt;
}

void CodeMarks::underline(std::size_t line, std::string_view text, const LineLayout& layout, float y) const {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float step = ems(0.17F);
  for (const auto& mark : marks_) {
    if (mark[0].line != line) continue;
    const auto [from, to] = extent_of(mark[0], text, layout);
    const auto turns = static_cast<int>((to - from) / step + 1.5F);
    for (int turn = 0; turn < turns; ++turn)
      canvas.PathLineTo({from + static_cast<float>(turn) * step, y + (turn % 2 == 0 ? step : -step) * 0.4F});
    canvas.PathStroke(colour_of(mark[0].severity), 0, ems(0.085F));
  }
}

bool CodeMarks::explain(std::size_t line, std::string_view text, const LineLayout& layout,
                        std::optional<float> x) const {
  std::vector<const Diagnostic*> shown;
  for (const auto& mark : marks_) {
    if (mark[0].line != line) continue;
    if (const auto [from, to] = extent_of(mark[0], text, layout); x && (*x < from || *x >= to)) continue;
    for (const Diagnostic& diagnostic : mark) shown.push_back(&diagnostic);
  }
  if (shown.empty()) return false;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(std::min(ems(40), ImGui::GetIO().DisplaySize.x * 0.8F));
  for (const Diagnostic* diagnostic : shown) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour_of(diagnostic->severity));
    ImGui::TextUnformatted(diagnostic->message.c_str());
    ImGui::PopStyleColor();
  }
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  return true;
}

void CodeMarks::draw_overview(ImVec2 low, ImVec2 high, std::size_t line_count) const {
  for (const auto& mark : marks_) {
    const float share = std::min(static_cast<float>(mark[0].line - 1) / static_cast<float>(line_count), 1.0F);
    const float y = low.y + share * (high.y - low.y - ems(0.2F));
    ImGui::GetWindowDrawList()->AddRectFilled({high.x - ems(0.4F), y}, {high.x, y + ems(0.2F)},
                                              colour_of(mark[0].severity));
  }
}

}  // namespace kiln::inspector
