#include "engine/app/live_ui.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/debug.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/app/user_editor.hpp"
#include "engine/ui/common/style.hpp"
#include "engine/ui/inspector/panels.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::app {
namespace {

constexpr std::pair<const char*, const char*> shortcut_list[] = {
    {"F1", "Give the picture the whole window"},
    {"F2", "Show or hide the code"},
    {"F3", "Show or hide the graph editor"},
    {"F5", "Pause or play"},
    {"F6", "Step one frame"},
    {"F7", "Restart"},
    {"F12", "Save a screenshot"},
    {"Home", "Reset the camera"},
    {"Ctrl+click", "Probe a pixel of the picture"},
    {"Ctrl+wheel", "Zoom the picture"},
    {"Ctrl+right-drag", "Pan the picture"}};

/// Whether the picture is not what the files say, which the user must see even with no panes.
bool spoils_picture(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::error || diagnostic.code == codes::loop_budget ||
         diagnostic.code == codes::file_unsaved;
}

}  // namespace

LiveUi::LiveUi(const AppDesc& desc, const LiveOptions& options, Session& session, UiRenderer& renderer,
               Panes& panes, InspectorHost::Clock& clock)
    : desc_(desc),
      session_(session),
      panes_(panes),
      clock_(clock),
      views_(session.device().vk(), session.scene(), renderer),
      graphs_(desc, options, session, drop_),
      captures_(desc.input, [this](const Result<std::filesystem::path>& written) {
        report(written.map(
            [&](const std::filesystem::path& file) { notices_.flash("Saved " + to_utf8(file)); }));
      }) {}

scene::FrameInput LiveUi::arrange(const Window::Input& input, VkExtent2D window) {
  const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
  places_ = panes_.arrange(
      {static_cast<float>(window.width) / scale.x, static_cast<float>(window.height) / scale.y});
  // At another size, the probed pixel would be another place in the picture.
  viewport_.is_size_locked = captures_.is_recording() || Debugger(runtime_).watched();
  const scene::Pointer pointer = viewport_.take_input(places_.viewport, is_probing_);
  return {.size = viewport_.picture_size(),
          .pointer = pointer,
          .keys = input.keys,
          .timed = panes_.has_inspector()};
}

Result<void> LiveUi::draw(const gpu::Frame& frame, const Window::Input& input,
                          const scene::FrameInput& recorded) {
  drop_ = input.drop;
  scene::FrameInput for_thumbnails = recorded;
  for_thumbnails.replay = scene::Replay::none;
  for_thumbnails.timed = false;
  KILN_CHECK(graphs_.begin_frame(frame, for_thumbnails));
  panes_.set_has_graphs(graphs_.has_graphs());

  InspectorHost host = describe(frame);
  host.next_keystroke = input.next_keystroke;
  const InspectorPanels panels(runtime_, host);
  viewport_.draw(frame, panels);
  places_.toolbar ? draw_panes(panels) : draw_over_picture(panels, host.diagnostics);
  // After the panels, so that a save has what was typed in this frame.
  for (const Shortcut shortcut : input.shortcuts) obey(shortcut);
  follow_requests(panels);
  captures_.record(session_.device().vk(), frame.cmd, scene_, recorded);

  if (closing_) {
    go_on_closing();
  } else {
    report(recovery_.offer());
  }
  report(panes_.remember());
  ImGui::Render();
  return {};
}

void LiveUi::obey(Shortcut shortcut) {
  switch (shortcut) {
    case Shortcut::inspector:
      panes_.toggle_all();
      break;
    case Shortcut::code:
      panes_.toggle(Panes::Editor::code);
      break;
    case Shortcut::graphs:
      panes_.toggle(Panes::Editor::graph);
      break;
    case Shortcut::pause:
      clock_.paused = !clock_.paused;
      break;
    case Shortcut::step:
      clock_.paused = clock_.step = true;
      break;
    case Shortcut::restart:
      clock_.restart = true;
      break;
    case Shortcut::save:
      save();
      break;
    case Shortcut::screenshot:
      captures_.ask_for_screenshot();
  }
}

InspectorHost LiveUi::describe(const gpu::Frame& frame) {
  InspectorHost host = views_.describe(frame);
  // The panels would take the picture's size on the screen for its size in pixels.
  for (InspectorHost::Pass& pass : host.passes) {
    if (pass.size[0] == 0) pass.size = {viewport_.picture_size().width, viewport_.picture_size().height};
  }
  host.picture_size = viewport_.shown_size();
  host.code_font = ui::code_font();
  host.drop = &drop_;
  host.clock = &clock_;
  host.open_in_editor = [this](const std::filesystem::path& file, std::uint32_t line) {
    report(open_in_editor(file, line));
  };
  host.shortcuts = shortcut_list;
  if (has_values_to_save()) host.save_parameters = [this] { report(scene_.save_parameters()); };
  if (lower_case_extension(desc_.input) == ".toml") host.files = {desc_.input};
  if (panes_.editor() == Panes::Editor::graph)
    host.tabs = {{"Node", [this] { graphs_.draw_properties(); }, std::exchange(wants_node_tab_, false)}};

  host.diagnostics = scene_.own_diagnostics();
  if (panes_.editor() == Panes::Editor::code) return host;
  for (const auto& [file, bytes] : unsaved_sources(runtime_)) {
    const char* const message = std::ranges::count(host.files, file) != 0
                                    ? "its edits take effect when they are saved (F2)"
                                    : "the picture shows unsaved text, not the file (F2)";
    host.diagnostics.push_back({Severity::warning, codes::file_unsaved, message, to_utf8(file)});
  }
  return host;
}

void LiveUi::draw_panes(const InspectorPanels& panels) {
  if (places_.editor && panes_.editor() == Panes::Editor::graph) {
    ui::draw_tile("##graph", *places_.editor, [&] {
      graphs_.draw_canvas();
      wants_node_tab_ = ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows |
                                               ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                        ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !is_probing_;
    });
  } else if (places_.editor) {
    ui::draw_tile("##code", *places_.editor, [&] { panels.draw(Panel::code); });
  }
  if (places_.inspector) {
    ui::draw_tile("##inspector", *places_.inspector, [&] {
      panels.draw(Panel::pipeline_menu);
      panels.draw(Panel::tabs);
    });
  }
  ui::draw_tile("##problems", *places_.problems, [&] { panels.draw(Panel::problems); });
  toolbar_.draw(*places_.toolbar, panels);
  draw_status_bar(*places_.status_bar, notices_, status_text(), viewport_.reading());
}

void LiveUi::draw_over_picture(const InspectorPanels& panels, const Diagnostics& own) {
  const auto is_spoilt = [&](Pipeline pipeline) {
    return std::ranges::any_of(runtime_.status(pipeline).diagnostics, spoils_picture);
  };
  if (std::ranges::any_of(own, spoils_picture) || std::ranges::any_of(runtime_.pipelines(), is_spoilt))
    ui::draw_banner([&] { panels.draw(Panel::problems); });
  notices_.draw();
}

void LiveUi::follow_requests(const InspectorPanels& panels) {
  is_probing_ = panels.was_drawn(Panel::probe);
  // The picture must not move under a pointer that is probing it.
  const bool has_probed = std::exchange(was_probed_, viewport_.was_probed());
  if (was_probed_) return;
  if (has_probed) {
    if (!panes_.are_shown()) panes_.toggle_all();
    panes_.set_inspector(true);
    panels.show(Panel::probe);
  }
  if (!panes_.has_inspector()) Debugger(runtime_).watch(std::nullopt);
  const std::optional<std::filesystem::path> file = panels.take_code_request();
  if (!file) return;
  // A graph's text would only stand in the way of its nodes.
  const bool is_graph = file->empty() ? panes_.has_graphs() : graph::is_graph_file(*file);
  if (!is_graph || panes_.editor() == Panes::Editor::none)
    panes_.show(is_graph ? Panes::Editor::graph : Panes::Editor::code);
}

std::string LiveUi::status_text() const {
  if (const ClipRecorder* clip = captures_.clip()) {
    return fmt::format("{} {}: {:.1f} s", clip->is_stopped() ? "Saving" : "Recording", to_utf8(clip->file()),
                       clip->seconds());
  }
  if (std::string caption = inspector::picture_caption(Debugger(runtime_)); !caption.empty()) return caption;
  return fmt::format("{} on {}", to_utf8(platform::normal_path(desc_.input)),
                     session_.device().vk().properties.deviceName);
}

void LiveUi::go_on_closing() {
  std::string unsaved = graphs_.has_unsaved_edits() ? "the graph" : "";
  if (scene_.has_unsaved_parameters()) unsaved += unsaved.empty() ? "parameters" : ", parameters";
  for (const auto& [file, bytes] : unsaved_sources(runtime_))
    unsaved += (unsaved.empty() ? "" : ", ") + to_utf8(file.filename());
  const ui::Closing answer = unsaved.empty() ? ui::Closing::discard : ui::ask_before_closing(unsaved);
  closed_ = answer == ui::Closing::discard || (answer == ui::Closing::save && save());
  closing_ = answer == ui::Closing::undecided;
}

bool LiveUi::has_values_to_save() const {
  return scene_.has_unsaved_parameters() || scene_.has_unsaved_camera();
}

bool LiveUi::save() {
  bool saved = report(save_sources(runtime_));
  saved &= report(graphs_.save());
  if (has_values_to_save()) saved &= report(scene_.save_parameters());
  if (saved) notices_.flash("Saved.");
  return saved;
}

bool LiveUi::report(const Result<void>& result) {
  if (result) return true;
  notices_.flash(result.error().front());
  if (desc_.log) std::ranges::for_each(result.error(), desc_.log);
  return false;
}

}  // namespace kiln::app
