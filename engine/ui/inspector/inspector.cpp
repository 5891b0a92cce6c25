// The panels' public face: what each frame begins with, which function draws which panel, and the tabs.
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
    ImGui::SameLine(ems(9));
    ImGui::TextDisabled("%s", effect);
  };
  for (const auto& [keys, effect] : host.shortcuts) list(keys, effect);
  list("Ctrl+S", "Save");
  list("Ctrl+F, Ctrl+H", "Find, or replace, in the code");
  list("Ctrl+G", "Go to a line");
  list("Ctrl+/", "Comment lines out, or in");
  list("Ctrl+drag", "Change a float in the code");
  list("Ctrl+click", "Type a parameter's value");
  list("Wheel, drag", "Zoom and pan an image");
  if (detail::key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_panel(const View& view, Panel panel);

void draw_tabs(const View& view) {
  constexpr std::pair<Panel, const char*> tabs[] = {{Panel::parameters, "Parameters"},
                                                    {Panel::probe, "Probe"},
                                                    {Panel::images, "Images"},
                                                    {Panel::buffers, "Buffers"},
                                                    {Panel::module, "Module"},
                                                    {Panel::layouts, "Layouts"},
                                                    {Panel::time, "Time"}};
  // In a narrow pane the titles move closer before they have to scroll.
  ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImVec2 spacing = ImGui::GetStyle().ItemInnerSpacing;
  if (ImGui::GetContentRegionAvail().x < ems(34)) {
    padding.x /= 2;
    spacing.x /= 4;
  }
  const auto padded = [&](const std::function<bool()>& begin) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, padding);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemInnerSpacing, spacing);
    const bool is_open = begin();
    ImGui::PopStyleVar(2);
    return is_open;
  };
  constexpr ImGuiTabBarFlags flags = ImGuiTabBarFlags_NoTooltip | ImGuiTabBarFlags_FittingPolicyScroll;
  if (!padded([] { return ImGui::BeginTabBar("tabs", flags); })) return;
  const auto tab = [&](const char* title, bool comes_forward, const std::function<void()>& contents) {
    if (!padded([&] {
          return ImGui::BeginTabItem(title, nullptr, comes_forward ? ImGuiTabItemFlags_SetSelected : 0);
        }))
      return;
    if (ImGui::BeginChild("panel")) contents();
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  for (const InspectorHost::Tab& hosts : view.host.tabs) tab(hosts.title, hosts.comes_forward, hosts.draw);
  const std::optional<Panel> wanted = std::exchange(view.memory.wanted_tab, std::nullopt);
  for (const auto& entry : tabs) {
    const Panel panel = entry.first;
    if ((panel == Panel::images && !view.host.show_image) ||
        (panel == Panel::buffers && !view.host.read_buffer))
      continue;
    tab(entry.second, wanted == panel, [&] { draw_panel(view, panel); });
  }
  ImGui::EndTabBar();
}

void draw_panel(const View& view, Panel panel) {
  view.memory.drawn[static_cast<std::size_t>(panel)] = true;
  if (panel >= Panel::parameters && view.runtime.pipelines().empty()) return remark("No shader is loaded.");
  switch (panel) {
    case Panel::transport:
      return draw_transport(view);
    case Panel::pipelines:
      return draw_pipeline_list(view);
    case Panel::pipeline_menu:
      return draw_pipeline_menu(view);
    case Panel::shortcuts:
      return draw_shortcuts(view.host);
    case Panel::problems:
      return draw_problems(view);
    case Panel::code:
      return draw_code(view);
    case Panel::tabs:
      return draw_tabs(view);
    case Panel::parameters:
      return draw_parameters(view);
    case Panel::module:
      return draw_modules(view);
    case Panel::layouts:
      return draw_layouts(view);
    case Panel::images:
      return view.host.show_image ? draw_images(view) : remark("This program shows no images.");
    case Panel::buffers:
      return view.host.read_buffer ? draw_buffers(view) : remark("This program shows no buffers.");
    case Panel::probe:
      return draw_probe(view);
    case Panel::time:
      return draw_times(view);
  }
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

}  // namespace

UiState& memory_of(Runtime& runtime) {
  std::unique_ptr<ToolState>& kept = runtime.tool_state("kiln.inspector");
  if (!kept) kept = std::make_unique<UiState>();
  return static_cast<UiState&>(*kept);
}

View view_of(Runtime& runtime, const InspectorHost& host) {
  return {runtime, Debugger(runtime), host, memory_of(runtime)};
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

InspectorPanels::InspectorPanels(Runtime& runtime, const InspectorHost& host)
    : runtime_(runtime), host_(host) {
  const inspector::View view = inspector::view_of(runtime, host);
  view.memory.code.is_open = was_drawn(Panel::code);
  view.memory.drawn.reset();
  if (!runtime.pipelines().empty()) inspector::keep_selection(view);
  view.memory.documents.follow_disk(runtime.history());
  inspector::record_pass_times(view);
}

void InspectorPanels::draw(Panel panel) const {
  // A host may put several in one window.
  ImGui::PushID(static_cast<int>(panel));
  inspector::draw_panel(inspector::view_of(runtime_, host_), panel);
  ImGui::PopID();
}

bool InspectorPanels::was_drawn(Panel panel) const {
  return inspector::memory_of(runtime_).drawn[static_cast<std::size_t>(panel)];
}

void InspectorPanels::show(Panel panel) const { inspector::view_of(runtime_, host_).show(panel); }

std::optional<std::filesystem::path> InspectorPanels::take_code_request() const {
  inspector::CodeState& code = inspector::memory_of(runtime_).code;
  if (!std::exchange(code.set_open, std::nullopt).value_or(false)) return std::nullopt;
  return code.file;
}

void InspectorPanels::probe_at(ImVec2 point) const {
  if (!runtime_.pipelines().empty()) inspector::probe_at(inspector::view_of(runtime_, host_), point);
}

void InspectorPanels::draw_probe_mark(ImDrawList& canvas, ImVec2 origin) const {
  inspector::draw_probe_mark(inspector::view_of(runtime_, host_), canvas, origin);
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
