#include "engine/layer/inspect/pipeline_table.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <kiln/utf8_path.hpp>

#include "engine/ui/inspector/panels.hpp"
#include "engine/ui/inspector/widgets.hpp"
#include "shadergen/base/text.hpp"

namespace kiln::layer {
namespace {

using inspector::ems;

std::string stage_names(const InspectedPipeline& pipeline) {
  std::string names;
  for (const InspectedStage& stage : pipeline.stages) {
    names += names.empty() ? "" : " + ";
    names += stage.file.empty() ? std::string(to_string(stage.stage)) : to_utf8(stage.file.filename());
  }
  return names;
}

std::string counted(std::size_t count, const std::string& what) {
  return std::to_string(count) + (count == 1 ? " pipeline " : " pipelines ") + what;
}

/// The time, over a bar that shows its share of the longest.
void draw_time_cell(double milliseconds, double longest, bool is_narrow) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float bar = longest > 0 ? width * static_cast<float>(milliseconds / longest) : 0;
  ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + ems(1)},
                                            {corner.x + bar, corner.y + ems(1.13F)},
                                            ImGui::GetColorU32(ImGuiCol_PlotHistogram));
  ImGui::Text("%*.*f", is_narrow ? 5 : 8, is_narrow ? 2 : 3, milliseconds);
}

}  // namespace

std::string name_of(const InspectedPipeline& pipeline) {
  if (!pipeline.debug_name.empty()) return pipeline.debug_name;
  std::string name;
  std::filesystem::path stem;
  for (const auto& stage : std::views::reverse(pipeline.stages)) {
    if (std::exchange(stem, stage.file.stem()) != stage.file.stem() && !stem.empty())
      name += (name.empty() ? "" : " + ") + to_utf8(stage.file.filename());
  }
  return name.empty() ? "pipeline " + std::to_string(pipeline.id) : name;
}

const InspectedPipeline* PipelineTable::find(std::uint64_t id) const {
  const auto found = std::ranges::lower_bound(pipelines_, id, {}, &InspectedPipeline::id);
  return found != pipelines_.end() && found->id == id ? &*found : nullptr;
}

std::pair<const char*, ImU32> PipelineTable::state_of(const InspectedPipeline& pipeline) const {
  if (!pipeline.passed_through.empty()) return {"not followed", inspector::warning_colour};
  if (pipeline.pipeline == Pipeline{}) return {"", inspector::neutral_colour};
  return inspector::state_of(device_.runtime().status(pipeline.pipeline));
}

bool PipelineTable::is_in(Scope scope, const InspectedPipeline& pipeline) const {
  switch (scope) {
    case Scope::last_frame:
      return pipeline.is_used || pipeline.highlight != Highlight::none;
    case Scope::passed_through:
      return !pipeline.passed_through.empty();
    case Scope::broken:
      return state_of(pipeline).second == inspector::error_colour;
    case Scope::all:
      break;
  }
  return true;
}

bool PipelineTable::passes_filter(const InspectedPipeline& pipeline) const {
  if (!filter_.IsActive()) return true;
  std::string text = name_of(pipeline) + ' ' + state_of(pipeline).first + ' ' + pipeline.passed_through;
  for (const InspectedStage& stage : pipeline.stages)
    text += ' ' + to_utf8(stage.file.filename()) + ' ' + std::string(to_string(stage.stage));
  return filter_.PassFilter(text.c_str());
}

void PipelineTable::refresh() {
  pipelines_ = device_.pipelines();
  counts_ = {};
  highlighted_ = first_broken_ = 0;
  for (const InspectedPipeline& pipeline : pipelines_) {
    for (std::size_t scope = 0; scope < counts_.size(); ++scope)
      counts_[scope] += is_in(static_cast<Scope>(scope), pipeline) ? 1 : 0;
    highlighted_ += pipeline.highlight != Highlight::none ? 1 : 0;
    if (first_broken_ == 0 && counts_[static_cast<std::size_t>(Scope::broken)] != 0)
      first_broken_ = pipeline.id;
  }
  list_rows();

  if (const std::uint64_t next = next_selection(); std::exchange(selected_, next) != next) {
    device_.follow(next);
    pipelines_ = device_.pipelines();
  }
  if (const InspectedPipeline* now = selected()) selected_name_ = name_of(*now);
}

std::uint64_t PipelineTable::next_selection() const {
  const InspectedPipeline* now = selected();
  if (!is_users_choice_) return rows_.empty() || (now != nullptr && now->is_used) ? selected_ : rows_.front();
  if (now != nullptr) return selected_;
  const auto namesake = std::ranges::find_if(pipelines_, [&](const InspectedPipeline& other) {
    return other.id > selected_ && other.is_used && name_of(other) == selected_name_;
  });
  return namesake != pipelines_.end() ? namesake->id : selected_;
}

void PipelineTable::list_rows() {
  std::vector<const InspectedPipeline*> rows;
  longest_time_ = 0;
  for (const InspectedPipeline& pipeline : pipelines_) {
    if (!is_in(scope_, pipeline) || !passes_filter(pipeline)) continue;
    rows.push_back(&pipeline);
    longest_time_ = std::max(longest_time_, pipeline.gpu_milliseconds.value_or(0));
  }
  const auto is_listed = [&](std::uint64_t id) {
    return std::ranges::binary_search(rows, id, {}, &InspectedPipeline::id);
  };
  if (holds_order_ && rows.size() == rows_.size() && std::ranges::all_of(rows_, is_listed)) return;
  sort_rows(rows);
  rows_.clear();
  for (const InspectedPipeline* row : rows) rows_.push_back(row->id);
}

void PipelineTable::sort_rows(std::vector<const InspectedPipeline*>& rows) const {
  // Each key is made once, and rows with equal keys stay in the order of their creation.
  const auto sort_by = [&](const auto& key_of) {
    std::vector<std::pair<decltype(key_of(*rows[0])), const InspectedPipeline*>> keyed;
    keyed.reserve(rows.size());
    for (const InspectedPipeline* row : rows) keyed.emplace_back(key_of(*row), row);
    std::stable_sort(keyed.begin(), keyed.end(), [&](const auto& one, const auto& other) {
      return descending_ ? other.first < one.first : one.first < other.first;
    });
    for (std::size_t at = 0; at < rows.size(); ++at) rows[at] = keyed[at].second;
  };
  if (sorted_by_ == Column::name) {
    sort_by([](const InspectedPipeline& pipeline) { return lower_case(name_of(pipeline)); });
  } else {
    sort_by([](const InspectedPipeline& pipeline) { return pipeline.gpu_milliseconds.value_or(-1); });
  }
}

void PipelineTable::choose(Pipeline pipeline) {
  const auto found = std::ranges::find(pipelines_, pipeline, &InspectedPipeline::pipeline);
  if (found != pipelines_.end()) select(found->id);
}

void PipelineTable::select(std::uint64_t id) {
  selected_ = id;
  is_users_choice_ = true;
}

void PipelineTable::clear_highlights() {
  std::vector<std::uint64_t> highlighted;
  for (const InspectedPipeline& pipeline : device_.pipelines()) {
    if (pipeline.highlight != Highlight::none) highlighted.push_back(pipeline.id);
  }
  for (const std::uint64_t id : highlighted) device_.highlight(id, Highlight::none);
  refresh();
}

void PipelineTable::draw() {
  const std::uint64_t before = selected_;
  draw_toolbar();
  draw_rows();
  draw_alerts();
  // Only now, since these calls may move the pipelines.
  if (selected_ != before) device_.follow(selected_);
  if (switched_) device_.highlight(switched_->first, switched_->second);
  if (std::exchange(switched_, std::nullopt) || selected_ != before) refresh();
}

void PipelineTable::draw_toolbar() {
  std::array<std::string, 4> scopes{"Last frame", "All", "Not followed", "With errors"};
  for (std::size_t at = 0; at < scopes.size(); ++at) scopes[at] += " (" + std::to_string(counts_[at]) + ')';
  auto scope = static_cast<std::size_t>(scope_);
  bool changed =
      inspector::choose("##scope", scopes, scope, std::min(ems(13), ImGui::GetContentRegionAvail().x * 0.7F));
  inspector::tip("Which of the program's pipelines to list");
  scope_ = static_cast<Scope>(scope);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::InputTextWithHint("##filter", "Filter", filter_.InputBuf, sizeof filter_.InputBuf)) {
    filter_.Build();
    changed = true;
  }
  inspector::tip("By name, file, stage or state. \"a,b\" means either, and \"-a\" excludes.");
  if (changed) list_rows();
}

void PipelineTable::draw_alerts() {
  const std::size_t broken = counts_[static_cast<std::size_t>(Scope::broken)];
  if (broken != 0 && inspector::link(inspector::error_colour, counted(broken, "with errors")))
    select(first_broken_);
  if (highlighted_ != 0 &&
      inspector::link(inspector::warning_colour, counted(highlighted_, "tinted or hidden: undo")))
    clear_highlights();
}

void PipelineTable::draw_rows() {
  const int alerts = (first_broken_ != 0 ? 1 : 0) + (highlighted_ != 0 ? 1 : 0);
  const float height =
      ImGui::GetContentRegionAvail().y - static_cast<float>(alerts) * ImGui::GetTextLineHeightWithSpacing();
  constexpr ImGuiTableFlags flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX |
                                    ImGuiTableFlags_ScrollY | ImGuiTableFlags_Sortable |
                                    ImGuiTableFlags_SizingFixedFit;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, std::max(height, ems(2))};
  holds_order_ = ImGui::IsMouseHoveringRect(corner, {corner.x + size.x, corner.y + size.y});
  is_narrow_ = size.x < ems(22);
  if (!ImGui::BeginTable("pipelines", 4, flags, size)) return;
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableSetupColumn("Pipeline", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn(is_narrow_ ? "ms" : "GPU ms",
                          ImGuiTableColumnFlags_DefaultSort | ImGuiTableColumnFlags_PreferSortDescending);
  ImGui::TableSetupColumn(is_narrow_ ? "T" : "Tint", ImGuiTableColumnFlags_NoSort);
  ImGui::TableSetupColumn(is_narrow_ ? "H" : "Hide", ImGuiTableColumnFlags_NoSort);
  ImGui::TableHeadersRow();
  if (ImGuiTableSortSpecs* sort = ImGui::TableGetSortSpecs();
      sort != nullptr && std::exchange(sort->SpecsDirty, false) && sort->SpecsCount != 0) {
    sorted_by_ = static_cast<Column>(sort->Specs->ColumnIndex);
    descending_ = sort->Specs->SortDirection == ImGuiSortDirection_Descending;
    rows_.clear();
    list_rows();
  }
  inspector::for_visible_rows(rows_.size(), [&](std::size_t at) {
    ImGui::TableNextRow(0, std::round(ems(1.45F)));
    if (const InspectedPipeline* pipeline = find(rows_[at])) draw_row(*pipeline);
  });
  if (rows_.empty()) {
    ImGui::TableNextColumn();
    inspector::remark(filter_.IsActive() ? "None matches." : "None.");
  }
  ImGui::EndTable();
}

void PipelineTable::draw_row(const InspectedPipeline& pipeline) {
  ImGui::PushID(static_cast<int>(pipeline.id));
  ImGui::TableNextColumn();
  if (pipeline.id == selected_)
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg1, ImGui::GetColorU32(ImGuiCol_HeaderActive, 0.6F));
  const auto [state, colour] = state_of(pipeline);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  if (ImGui::Selectable("##select")) select(pipeline.id);
  if (ImGui::IsItemHovered()) {
    inspector::tip("Pipeline " + std::to_string(pipeline.id) + ": " + stage_names(pipeline) + '\n' + state +
                   (pipeline.passed_through.empty() ? "" : ": " + pipeline.passed_through));
  }
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddCircleFilled({corner.x + ems(0.25F), corner.y + ems(0.55F)}, ems(0.22F), colour);
  std::string name = name_of(pipeline);
  if (scope_ == Scope::passed_through) name += ": " + pipeline.passed_through;
  canvas.AddText({corner.x + ems(1), corner.y},
                 ImGui::GetColorU32(pipeline.is_used ? ImGuiCol_Text : ImGuiCol_TextDisabled),
                 inspector::shortened(std::move(name), width - ems(1)).c_str());

  ImGui::TableNextColumn();
  if (pipeline.gpu_milliseconds) {
    draw_time_cell(*pipeline.gpu_milliseconds, longest_time_, is_narrow_);
  } else {
    ImGui::TextDisabled("%*s", is_narrow_ ? 5 : 8, "-");
  }
  draw_switch(pipeline, Highlight::tinted);
  draw_switch(pipeline, Highlight::hidden);
  ImGui::PopID();
}

void PipelineTable::draw_switch(const InspectedPipeline& pipeline, Highlight highlight) {
  ImGui::TableNextColumn();
  const bool tints = highlight == Highlight::tinted;
  if (!(tints ? pipeline.can_tint : pipeline.can_hide)) return;
  bool on = pipeline.highlight == highlight;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  ImGui::PushStyleColor(ImGuiCol_FrameBg, ImGui::GetColorU32(ImGuiCol_FrameBgActive));
  if (ImGui::Checkbox(tints ? "##tint" : "##hide", &on))
    switched_.emplace(pipeline.id, on ? highlight : Highlight::none);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  inspector::tip(tints ? "Tint what it draws" : "Hide what it draws");
}

}  // namespace kiln::layer
