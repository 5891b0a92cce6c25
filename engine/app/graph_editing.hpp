// The node editor in `kiln live`: a tab for each graph that the scene reads, and the drawing of thumbnails.
#pragma once

#include <list>

#include <kiln/file_drop.hpp>
#include <kiln/graph_editor.hpp>

#include "engine/app/session.hpp"
#include "engine/gpu/resources.hpp"

namespace kiln::app {

/// Destroy it before the session, once its frames have completed.
class GraphEditing {
 public:
  /// `drop` is refilled for each frame.
  GraphEditing(const AppDesc& desc, const LiveOptions& options, Session& session, FileDrop& drop)
      : desc_(desc), loop_budget_(options.loop_budget), session_(session), drop_(drop) {}

  /// Call it in every frame, shown or not, within ImGui's frame and outside rendering. `input` is the
  /// scene's. It fails if the last frame's thumbnails could not be drawn.
  [[nodiscard]] Result<void> begin_frame(const gpu::Frame& frame, const scene::FrameInput& input);
  [[nodiscard]] bool has_graphs() const { return !tabs_.empty(); }
  /// These fill the current window, and need a graph. The properties are of the graph last on the canvas.
  void draw_canvas();
  void draw_properties();

  [[nodiscard]] bool has_unsaved_edits() const;
  /// Saves every graph that it can.
  [[nodiscard]] Result<void> save();
  [[nodiscard]] std::vector<UnsavedEdit> unsaved_edits();
  [[nodiscard]] Result<void> restore(const UnsavedEdit& edit);

 private:
  struct Tab {
    std::filesystem::path file;
    /// Opened when the tab is first shown.
    std::optional<GraphEditor> editor;
    /// Draws the sheet of thumbnails. It has a runtime of its own, in which the file reads as the sheet's
    /// graph.
    std::unique_ptr<Session> sheet_session;
    std::shared_ptr<gpu::Image> sheet;
    std::uint64_t sheet_revision = 0;
    /// The preview mesh that the file had. The command line's mesh wins until the user chooses another.
    std::filesystem::path overruled_mesh;
  };

  void find_graphs();
  void log_saved_faults();
  /// Returns the file's tab if it has one already.
  Tab& add_tab(const std::filesystem::path& file);
  Tab* draw_tabs();
  Result<void> open_editor(Tab& tab);
  [[nodiscard]] TextureChoices texture_choices(const std::filesystem::path& file);
  void follow_preview_meshes();
  Result<void> draw_sheet(Tab& tab, const ThumbnailSheet& sheet);

  const AppDesc& desc_;
  std::uint32_t loop_budget_;
  Session& session_;
  FileDrop& drop_;
  std::optional<std::uint64_t> saves_;
  Diagnostics logged_;
  std::list<Tab> tabs_;
  Tab* shown_ = nullptr;
  gpu::Retirement retired_;
  /// What `begin_frame` was last given, for the callback that draws thumbnails, and how that went.
  gpu::Frame frame_;
  scene::FrameInput input_;
  Result<void> outcome_;
};

}  // namespace kiln::app
