#include "engine/app/live_ui.hpp"

#include <algorithm>

#include <kiln/debug.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/ui/common/style.hpp"

namespace kiln::app {

constexpr std::pair<const char*, const char*> shortcut_list[] = {{"F1", "Show or hide the inspector"},
                                                                 {"F2", "Show or hide the code"},
                                                                 {"F3", "Show or hide the graph editor"},
                                                                 {"F5", "Pause or play"},
                                                                 {"F6", "Step one frame"},
                                                                 {"F7", "Set the clock to zero"},
                                                                 {"F12", "Save a screenshot"},
                                                                 {"Home", "Reset the camera"}};

Result<void> LiveUi::draw(const gpu::Frame& frame, const Window::Input& input, scene::FrameInput recorded) {
  drop_ = input.drop;
  recorded.replay = scene::Replay::none;
  recorded.timed = false;
  KILN_CHECK(graphs_.begin_frame(frame, recorded));
  if (graphs_.has_graphs()) {
    if (ImGui::Begin("Graph")) graphs_.draw_canvas();
    ImGui::End();
  }
  for (const Shortcut shortcut : input.shortcuts) obey(shortcut, frame);
  closing_ |= input.wants_to_close;
  draw_panels(frame, recorded.size);
  return {};
}

void LiveUi::save_screenshot() {
  report(write_screenshot(desc_.input, *std::exchange(screenshot_, std::nullopt))
             .map([&](const std::filesystem::path& file) { notices_.flash("Saved " + to_utf8(file)); }));
}

void LiveUi::obey(Shortcut shortcut, const gpu::Frame& frame) {
  switch (shortcut) {
    case Shortcut::inspector:
      show_inspector_ = !show_inspector_;
      break;
    case Shortcut::code:
      windows_.code_is_open = !std::exchange(show_inspector_, true) || !windows_.code_is_open;
      break;
    case Shortcut::graphs:
      break;
    case Shortcut::pause:
      clock_.paused = !clock_.paused;
      break;
    case Shortcut::step:
      clock_.paused = clock_.step = true;
      break;
    case Shortcut::restart:
      clock_.time = 0;
      break;
    case Shortcut::save:
      save();
      break;
    case Shortcut::screenshot:
      if (scene::SceneImage* picture = scene_.resources().picture(); picture != nullptr && !screenshot_) {
        if (!report(scene::copy_image(session_.device().vk(), frame.cmd, *picture, screenshot_.emplace())))
          screenshot_.reset();
      }
  }
}

void LiveUi::draw_panels(const gpu::Frame& frame, VkExtent2D picture) {
  const auto open_file = [&](const std::filesystem::path& file, std::uint32_t line) {
    report(open_in_editor(file, line));
  };
  float free_width = ImGui::GetIO().DisplaySize.x;
  if (show_inspector_) {
    InspectorHost host = views_.describe(frame);
    const ImVec2 scale = ImGui::GetIO().DisplayFramebufferScale;
    host.picture_size = {static_cast<float>(picture.width) / scale.x,
                         static_cast<float>(picture.height) / scale.y};
    host.drop = &drop_;
    host.clock = &clock_;
    host.windows = &windows_;
    host.open_in_editor = open_file;
    host.shortcuts = shortcut_list;
    if (has_values_to_save()) host.save_parameters = [&] { report(scene_.save_parameters()); };
    draw_inspector(runtime_, host, &show_inspector_);
    free_width -= windows_.main_width;
  } else {
    Debugger(runtime_).watch(std::nullopt);
  }
  covered_share_ = 1 - free_width / ImGui::GetIO().DisplaySize.x;
  const Diagnostics standing = standing_diagnostics();
  if (const Diagnostic* clicked = notices_.draw(standing, free_width))
    open_file(utf8_path(clicked->file), clicked->line);
  if (closing_) {
    go_on_closing();
  } else {
    report(recovery_.offer());
  }
  ImGui::Render();
  if (ImGui::GetIO().WantSaveIniSettings || closed_) report(ui::save_layout());
}

Diagnostics LiveUi::standing_diagnostics() const {
  Diagnostics standing = scene_.errors();
  for (const Pipeline pipeline : runtime_.pipelines()) {
    std::ranges::copy_if(runtime_.status(pipeline).diagnostics, std::back_inserter(standing),
                         [](const Diagnostic& diagnostic) { return diagnostic.code == codes::loop_budget; });
  }
  if (show_inspector_ && windows_.code_is_open) return standing;
  for (const auto& [file, bytes] : unsaved_sources(runtime_))
    standing.push_back({Severity::warning, codes::file_unsaved,
                        "the picture shows unsaved text, not the file (F2)", to_utf8(file)});
  return standing;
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
  notices_.flash(to_string(result.error().front()));
  if (desc_.log) std::ranges::for_each(result.error(), desc_.log);
  return false;
}

}  // namespace kiln::app
