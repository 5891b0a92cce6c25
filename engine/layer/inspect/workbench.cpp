#include "engine/layer/inspect/workbench.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "engine/ui/common/style.hpp"
#include "engine/ui/common/tiles.hpp"
#include "engine/ui/inspector/widgets.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::layer {
namespace {

/// From the program's folder, if it lies within that.
std::string short_path(const std::filesystem::path& file) {
  const std::filesystem::path within = platform::relative_path(file, platform::real_path("."));
  return to_utf8(within.empty() || *within.begin() == ".." ? file : within);
}

/// The search has ended, and found none.
bool has_no_source(const InspectedStage& stage) { return stage.file.empty() && !stage.found_by.empty(); }

void draw_file_link(const inspector::View& view, const std::filesystem::path& file) {
  const float room = ImGui::GetContentRegionAvail().x - inspector::ems(9);
  const std::string name = inspector::shortened(short_path(file), room, inspector::Keep::end);
  if (inspector::link(ImGui::GetColorU32(ImGuiCol_Text), name)) view.go_to(to_utf8(file), 1);
  inspector::tip(to_utf8(file));
  ImGui::SameLine();
  if (ImGui::SmallButton("Open in editor")) view.host.open_in_editor(file, 1);
}

void draw_sources(const inspector::View& view, const InspectedPipeline& pipeline) {
  if (!pipeline.passed_through.empty())
    inspector::coloured(inspector::warning_colour, "Not followed: " + pipeline.passed_through);
  for (const InspectedStage& stage : pipeline.stages) {
    ImGui::TextDisabled("%s", std::string(to_string(stage.stage)).c_str());
    ImGui::SameLine(0, 0);
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX() + inspector::ems(0.6F), inspector::ems(6)));
    ImGui::BeginGroup();
    ImGui::PushID(static_cast<int>(&stage - pipeline.stages.data()));
    if (stage.file.empty()) {
      inspector::remark(has_no_source(stage) || !pipeline.passed_through.empty() ? "No source."
                                                                                 : "Looking for its source.");
    } else {
      draw_file_link(view, stage.file);
    }
    if (!stage.found_by.empty()) inspector::remark(stage.found_by);
    ImGui::PopID();
    ImGui::EndGroup();
  }
}

/// The last stage's, which is the one that most edits are for. There is none while that may still be found.
std::optional<std::filesystem::path> usual_file(const InspectedPipeline& pipeline,
                                                const PipelineStatus& status) {
  if (status.files.empty() || pipeline.stages.empty()) return std::nullopt;
  const InspectedStage& last = pipeline.stages.back();
  const auto read = std::ranges::find(status.files, last.file.filename(),
                                      [](const std::filesystem::path& file) { return file.filename(); });
  if (read != status.files.end()) return *read;
  const bool has_none = status.is_refused || has_no_source(last);
  return has_none ? std::optional(status.files.back()) : std::nullopt;
}

}  // namespace

bool Workbench::refresh() {
  table_.refresh();
  const bool has_new_picture = picture_.refresh();
  if (has_new_picture) send_picture();
  const std::uint64_t frames = device_.activity().frames;
  is_idle_ = std::exchange(frames_, frames) == frames;
  std::vector<std::uint64_t> signs = signs_of_change();
  return std::exchange(signs_, signs) != signs || has_new_picture;
}

std::vector<std::uint64_t> Workbench::signs_of_change() const {
  const InspectedPipeline* selected = table_.selected();
  const PipelineStatus& status = runtime_.status(selected != nullptr ? selected->pipeline : Pipeline{});
  std::uint64_t progress = 0;
  for (const InspectedPipeline& pipeline : table_.pipelines()) {
    progress += pipeline.id + pipeline.pipeline.id + pipeline.passed_through.size() +
                runtime_.status(pipeline.pipeline).revision + (pipeline.gpu_milliseconds ? 1 : 0);
  }
  return {frames_,
          is_idle_ ? 1U : 0U,
          runtime_.history().count,
          progress,
          status.words_revision,
          status.diagnostics.size(),
          status.steps.size(),
          Debugger(runtime_).report().ready ? 1U : 0U};
}

void Workbench::send_picture() const {
  if (const remote::Texture* texture = picture_.texture()) send_(*texture);
}

void Workbench::leave() {
  Debugger(runtime_).watch(std::nullopt);
  table_.clear_highlights();
  for (auto& [path, document] : inspector::memory_of(runtime_).documents.all()) document.revert();
}

void Workbench::draw(remote::InputQueue& inputs) {
  InspectorHost host;
  host.next_keystroke = [&] { return inputs.take_keystroke(); };
  host.picture_size = picture_.size();
  host.code_font = ui::code_font();
  host.open_in_editor = [&](const std::filesystem::path& file, std::uint32_t line) {
    send_(remote::OpenInEditor{platform::absolute_path(file), line});
  };
  if (const InspectedPipeline* selected = table_.selected())
    host.passes = {{selected->pipeline, selected->size[0] != 0 ? selected->size : device_.activity().size}};
  const inspector::View view{runtime_, Debugger(runtime_), host, inspector::memory_of(runtime_)};
  view.memory.documents.follow_disk(runtime_.history());
  // So that a probe scrolls the code to its values, as it does when it opens the Code window.
  view.memory.code.is_open = false;

  draw_tiles(view);
  // Whichever tile has the focus. The editor takes the key itself, in its turn.
  if (!view.memory.code.has_keyboard && detail::save_key_pressed()) (void)save_sources(runtime_);
  // The code must not change under the user's hands.
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) table_.keep_selection();
  if (const Result<void> saved = layout_.save_changes(); !saved) notices_.flash(saved.error().front());
  draw_questions();
}

/// As in `kiln live`, with the table of pipelines above the picture.
void Workbench::draw_tiles(const inspector::View& view) {
  const auto [left, right] =
      ui::divide(layout_, "code_left", {{}, ImGui::GetIO().DisplaySize}, ui::Split::side_by_side, 0.4F);
  const auto [table, under_table] = ui::divide(layout_, "picture_top", left, ui::Split::stacked, 0.26F);
  const auto [picture, tabs] = ui::divide(layout_, "tabs_top", under_table, ui::Split::stacked, 0.48F);
  const auto [code, problems] = ui::divide(layout_, "problems_top", right, ui::Split::stacked, 0.85F);

  ui::draw_tile("##table", table, [&] { table_.draw(); });
  ui::draw_tile("##picture", picture,
                [&] { opens_probe_ |= picture_.draw(view, !view.status().shaders.empty()); });
  follow_selection(view);
  ui::draw_tile("##code", code, [&] { draw_code_tile(view); });
  ui::draw_tile("##tabs", tabs, [&] { draw_tabs(view); });
  const Pipeline before = view.memory.selected;
  ui::draw_tile("##problems", problems, [&] { inspector::draw_problems(view); });
  // A click on another pipeline's error has gone to that one's code.
  if (view.memory.selected != before) table_.choose(view.memory.selected);
}

void Workbench::follow_selection(const inspector::View& view) {
  const InspectedPipeline* selected = table_.selected();
  const std::uint64_t id = selected != nullptr ? selected->id : 0;
  seeks_file_ |= std::exchange(selected_id_, id) != id;
  view.memory.selected = selected != nullptr ? selected->pipeline : Pipeline{};
  if (std::optional<Watch> watch = view.debugger.watched();
      watch && watch->pipeline != view.memory.selected) {
    watch->pipeline = view.memory.selected;
    view.debugger.watch(watch->pipeline != Pipeline{} ? watch : std::nullopt);
  }

  const std::span<const std::filesystem::path> files = view.status().files;
  if (!std::ranges::equal(files, searched_files_)) {
    searched_files_.assign(files.begin(), files.end());
    offer_.look_beside(files, {});
  }
  if (!seeks_file_ || selected == nullptr) return;
  const std::optional<std::filesystem::path> usual = usual_file(*selected, view.status());
  seeks_file_ = !usual;
  if (usual && std::ranges::count(files, view.memory.code.file) == 0) view.go_to(to_utf8(*usual), 0);
}

void Workbench::draw_code_tile(const inspector::View& view) const {
  const InspectedPipeline* selected = table_.selected();
  const bool has_unsaved = std::ranges::any_of(view.memory.documents.all(),
                                               [](const auto& entry) { return entry.second.is_unsaved(); });
  // A pipeline whose stages all lack a source still has its SPIR-V to show.
  const bool is_settled =
      !seeks_file_ || (selected != nullptr && std::ranges::all_of(selected->stages, has_no_source));
  if (!has_unsaved && (!is_settled || (view.status().files.empty() && view.status().shaders.empty()))) {
    if (selected == nullptr) return inspector::remark("Select a pipeline to see and edit its code.");
    if (selected->passed_through.empty()) return inspector::remark("Looking for its sources.");
    return inspector::remark("Kiln passes this pipeline through untouched: " + selected->passed_through +
                             '.');
  }
  inspector::draw_code(view);
}

void Workbench::draw_tabs(const inspector::View& view) {
  const InspectedPipeline* selected = table_.selected();
  if (selected == nullptr) return;
  if (!ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_NoTooltip)) return;
  const auto tab = [&](const char* title, const auto& contents, bool opens = false) {
    if (!ImGui::BeginTabItem(title, nullptr, opens ? ImGuiTabItemFlags_SetSelected : 0)) return;
    if (ImGui::BeginChild("panel")) contents(view);
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  tab("Sources", [&](const inspector::View& /*view*/) { draw_sources(view, *selected); });
  const auto probe = [&](const inspector::View& /*view*/) {
    inspector::draw_probe(view);
    if (is_idle_ && view.debugger.watched() && !view.debugger.report().ready)
      inspector::coloured(inspector::warning_colour, "The program is idle. Make it draw a frame.");
  };
  if (!view.status().shaders.empty()) {
    tab("Module", inspector::draw_modules);
    tab("Layouts", inspector::draw_layouts);
    tab("Probe", probe, std::exchange(opens_probe_, false));
    tab("Reloads", inspector::draw_times);
  }
  ImGui::EndTabBar();
}

void Workbench::draw_questions() {
  notices_.draw();
  if (!is_closing_) {
    const Result<void> restored =
        offer_.ask([&] { return unsaved_edits(runtime_); },
                   [&](const UnsavedEdit& edit) { return restore_source(runtime_, edit), Result<void>(); });
    if (!restored) notices_.flash(restored.error().front());
    return;
  }
  std::string unsaved;
  for (const UnsavedEdit& edit : unsaved_edits(runtime_))
    unsaved += (unsaved.empty() ? "" : ", ") + to_utf8(edit.file.filename());
  const ui::Closing answer = unsaved.empty() ? ui::Closing::discard : ui::ask_before_closing(unsaved);
  is_closing_ = answer == ui::Closing::undecided;
  if (answer != ui::Closing::discard && (answer != ui::Closing::save || !save_sources(runtime_))) return;
  leave();
  send_(remote::Unsaved{});
  send_(remote::Close{});
}

}  // namespace kiln::layer
