// The workspace of `kiln live` on one input: what fills its panes, and what its keys do.
#pragma once

#include "engine/app/recovery.hpp"
#include "engine/app/scene_views.hpp"
#include "engine/app/toolbar.hpp"
#include "engine/app/window.hpp"

namespace kiln::app {

/// Destroy it before the session, once its frames have completed.
class LiveUi {
 public:
  LiveUi(const AppDesc& desc, const LiveOptions& options, Session& session, UiRenderer& renderer,
         Panes& panes, InspectorHost::Clock& clock);

  /// Lays out the window, within ImGui's frame. Returns the scene's input, but for the time.
  [[nodiscard]] scene::FrameInput arrange(const Window::Input& input, VkExtent2D window);
  /// Handles the input and ends ImGui's frame. Call it once the scene has been recorded from `recorded`.
  [[nodiscard]] Result<void> draw(const gpu::Frame& frame, const Window::Input& input,
                                  const scene::FrameInput& recorded);

  [[nodiscard]] Viewport& viewport() { return viewport_; }
  [[nodiscard]] Captures& captures() { return captures_; }
  /// The files that were dropped in the last frame, and that no panel took.
  [[nodiscard]] std::vector<std::filesystem::path> take_dropped_files() {
    return std::exchange(drop_.files, {});
  }

  /// Asks first what becomes of unsaved edits, and the user may cancel.
  void ask_to_close() { closing_ = true; }
  [[nodiscard]] bool is_closing() const { return closing_; }
  [[nodiscard]] bool is_closed() const { return closed_; }
  /// For when the window has to go without asking.
  void keep_unsaved_edits() { recovery_.keep(); }

  /// Shows and logs a failure. Returns whether the result is a success.
  bool report(const Result<void>& result);

 private:
  void obey(Shortcut shortcut);
  [[nodiscard]] InspectorHost describe(const gpu::Frame& frame);
  void draw_panes(const InspectorPanels& panels);
  void draw_over_picture(const InspectorPanels& panels, const Diagnostics& own);
  void follow_requests(const InspectorPanels& panels);
  [[nodiscard]] std::string status_text() const;
  void go_on_closing();
  [[nodiscard]] bool has_values_to_save() const;
  bool save();

  const AppDesc& desc_;
  Session& session_;
  Runtime& runtime_ = session_.runtime();
  scene::Scene& scene_ = session_.scene();
  Panes& panes_;
  InspectorHost::Clock& clock_;
  FileDrop drop_;
  SceneViews views_;
  GraphEditing graphs_;
  Recovery recovery_{desc_, session_, graphs_};
  ui::Notices notices_;
  Viewport viewport_{session_.device().vk(), scene_};
  Captures captures_;
  Toolbar toolbar_{panes_, viewport_, captures_, clock_};
  Panes::Places places_;
  /// As of the last frame: the Probe tab was in view, the picture was probed, and the graph's canvas was
  /// clicked.
  bool is_probing_ = false;
  bool was_probed_ = false;
  bool wants_node_tab_ = false;
  bool closing_ = false;
  bool closed_ = false;
};

}  // namespace kiln::app
