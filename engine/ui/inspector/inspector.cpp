// The main window: what is always in view, and the tabs under it.
#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln {
namespace inspector {
namespace {

void draw_shortcuts(const InspectorHost& host) {
  if (ImGui::Button("Keys")) ImGui::OpenPopup("keys");
  tip("List the shortcuts");
  if (!ImGui::BeginPopup("keys")) return;
  const auto list = [](const char* keys, const char* effect) {
    ImGui::TextUnformatted(keys);
    ImGui::SameLine(ems(11));
    ImGui::TextDisabled("%s", effect);
  };
  for (const auto& [keys, effect] : host.shortcuts) list(keys, effect);
  list("Ctrl+S", "Save");
  list("Ctrl+drag", "Change a float in the code");
  list("Ctrl+click", "Type a parameter's value");
  list("Wheel, drag", "Zoom and pan an image");
  ImGui::EndPopup();
}

void draw_problems(const View& view) {
  constexpr std::size_t most_shown = 4;
  std::size_t count = 0;
  for (const Diagnostic& diagnostic : view.status().diagnostics) {
    if (diagnostic.severity == Severity::note || ++count > most_shown) continue;
    const bool clicked = link(colour_of(diagnostic.severity), to_string(diagnostic));
    tip(view.host.open_in_editor ? "Open it in your editor" : "Show it in the Code window");
    if (clicked && view.host.open_in_editor)
      view.host.open_in_editor(utf8_path(diagnostic.file), diagnostic.line);
    if (clicked && !view.host.open_in_editor) view.go_to(diagnostic.file, diagnostic.line);
  }
  if (count > most_shown) remark("and " + std::to_string(count - most_shown) + " more, in the Code window");
}

void draw_tabs(const View& view) {
  if (!ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_NoTooltip)) return;
  const auto tab = [&](const char* title, void (*draw)(const View&)) {
    if (!ImGui::BeginTabItem(title)) return;
    if (ImGui::BeginChild("panel")) draw(view);
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  tab("Parameters", draw_parameters);
  tab("Module", draw_modules);
  tab("Layouts", draw_layouts);
  if (view.host.show_image) tab("Images", draw_images);
  if (view.host.read_buffer) tab("Buffers", draw_buffers);
  tab("Probe", [](const View& probed) {
    pick_from_background(probed);
    draw_probe(probed);
  });
  tab("Time", draw_times);
  ImGui::EndTabBar();
}

/// A pipeline that has gone hands the selection, and any watch, to one of its name or else to the last pass.
void keep_selection(const View& view) {
  const std::span<const Pipeline> pipelines = view.runtime.pipelines();
  UiState& memory = view.memory;
  if (!std::ranges::binary_search(pipelines, memory.selected)) {
    const auto namesake = std::ranges::find_if(
        pipelines, [&](Pipeline other) { return view.runtime.status(other).name == memory.selected_name; });
    const Pipeline usual = view.host.passes.empty() ? pipelines.front() : view.host.passes.back().pipeline;
    const Pipeline gone = std::exchange(memory.selected, namesake != pipelines.end() ? *namesake : usual);
    if (std::optional<Watch> watch = view.debugger.watched(); watch && watch->pipeline == gone) {
      watch->pipeline = memory.selected;
      view.debugger.watch(watch);
    }
  }
  memory.selected_name = view.status().name;
}

/// Down the right side, where it stays when the display is resized. A place that was remembered from a larger
/// display is not kept.
bool begin_main_window(UiState& memory, bool* open) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float margin = ems(0.5F);
  const ImVec2 size{std::min(ems(main_window_ems), display.x - 2 * margin), display.y - 2 * margin};
  const ImVec2 place{display.x - size.x - margin, margin};
  ImGui::SetNextWindowPos(place, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSize(size, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSizeConstraints({std::min(ems(16), size.x), std::min(ems(8), size.y)}, display);
  const ImVec2 before = std::exchange(memory.display, display);
  if (before.x > 0 && display.x > 0 && (before.x != display.x || before.y != display.y)) {
    ImGui::SetNextWindowPos({memory.place.x + display.x - before.x, memory.place.y});
    if (memory.place.y + memory.size.y > before.y - ems(2))
      ImGui::SetNextWindowSize({memory.size.x, memory.size.y + display.y - before.y});
  }
  const bool visible = ImGui::Begin("Kiln", open);
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
      ImGui::GetWindowPos().x + ImGui::GetWindowWidth() / 2 > display.x)
    ImGui::SetWindowPos(place);
  memory.place = ImGui::GetWindowPos();
  memory.size = ImGui::GetWindowSize();
  return visible;
}

}  // namespace

UiState& memory_of(Runtime& runtime) {
  std::unique_ptr<ToolState>& kept = runtime.tool_state("kiln.inspector");
  if (!kept) kept = std::make_unique<UiState>();
  return static_cast<UiState&>(*kept);
}

void View::go_to(const std::string& file, std::uint32_t line, std::uint32_t column) const {
  CodeState& code = memory.code;
  code.file = utf8_path(file);
  code.line = line;
  code.column = column;
  code.scroll_source = code.scroll_listing = true;
  code.set_open = true;
}

}  // namespace inspector

void draw_inspector(Runtime& runtime, bool* open) { draw_inspector(runtime, {}, open); }

void draw_inspector(Runtime& runtime, const InspectorHost& host, bool* open) {
  using namespace inspector;
  const View view{runtime, Debugger(runtime), host, memory_of(runtime)};
  const std::span<const Pipeline> pipelines = runtime.pipelines();
  if (!pipelines.empty()) keep_selection(view);
  view.memory.documents.follow_disk(runtime.history());
  record_pass_times(view);
  if (host.windows != nullptr && host.windows->code_is_open != view.memory.code.is_open)
    view.memory.code.set_open = host.windows->code_is_open;

  if (begin_main_window(view.memory, open)) {
    draw_transport(view);
    if (ImGui::Button("Code")) view.memory.code.set_open = !view.memory.code.is_open;
    tip("Show or hide the source and its disassembly");
    ImGui::SameLine();
    draw_shortcuts(host);
    if (pipelines.empty()) {
      remark("No shader is loaded.");
    } else {
      draw_pipeline_list(view);
      draw_problems(view);
      draw_tabs(view);
    }
  }
  ImGui::End();
  draw_code_window(view);
  draw_probe_mark(view, *ImGui::GetBackgroundDrawList(), {});
  if (host.windows != nullptr) *host.windows = {view.memory.code.is_open, view.memory.size.x};
}

std::map<std::filesystem::path, std::string> unsaved_sources(Runtime& runtime) {
  std::map<std::filesystem::path, std::string> sources;
  for (UnsavedEdit& edit : unsaved_edits(runtime)) sources[edit.file] = std::move(edit.text);
  return sources;
}

std::vector<UnsavedEdit> unsaved_edits(Runtime& runtime) {
  std::vector<UnsavedEdit> edits;
  for (const auto& [path, document] : inspector::memory_of(runtime).documents.all()) {
    if (document.is_unsaved()) edits.push_back({document.file(), document.bytes(), document.base()});
  }
  return edits;
}

void restore_source(Runtime& runtime, const UnsavedEdit& edit) {
  inspector::UiState& memory = inspector::memory_of(runtime);
  memory.documents.open(runtime.files(), edit.file).restore(edit.text, edit.base);
  memory.code.file = edit.file;
  memory.code.set_open = true;
}

Result<void> save_sources(Runtime& runtime) {
  inspector::UiState& memory = inspector::memory_of(runtime);
  Diagnostics& errors = memory.code.save_errors;
  errors.clear();
  for (auto& [path, document] : memory.documents.all()) {
    if (const Result<void> saved = document.save(); !saved) errors.push_back(saved.error().front());
    if (document.has_conflict()) {
      memory.code.file = document.file();
      memory.code.set_open = true;
    }
  }
  if (errors.empty()) return {};
  return tl::unexpected(errors);
}

}  // namespace kiln
