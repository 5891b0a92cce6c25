// Which panes `kiln live` shows, and where.
#pragma once

#include <optional>

#include "engine/ui/common/tiles.hpp"

namespace kiln::app {

class Panes {
 public:
  enum class Editor : std::uint8_t { none, code, graph };

  struct Places {
    ui::Rect viewport;
    std::optional<ui::Rect> toolbar;
    std::optional<ui::Rect> editor;
    std::optional<ui::Rect> inspector;
    std::optional<ui::Rect> problems;
    std::optional<ui::Rect> status_bar;
  };

  explicit Panes(bool are_shown) : are_shown_(are_shown) {}

  /// Draws the dividers, within ImGui's frame.
  [[nodiscard]] Places arrange(ImVec2 display);
  /// For the next run, once no divider is being dragged.
  [[nodiscard]] Result<void> remember() { return file_.save_changes(); }

  /// While they are not, the viewport has the whole window.
  [[nodiscard]] bool are_shown() const { return are_shown_; }
  void toggle_all() { are_shown_ = !are_shown_; }

  /// A scene that has graphs starts with them in the editor's pane.
  void set_has_graphs(bool has_graphs) { has_graphs_ = has_graphs; }
  [[nodiscard]] bool has_graphs() const { return has_graphs_; }
  [[nodiscard]] Editor editor() const;
  void show(Editor editor);
  /// Closes the pane if it has that editor.
  void toggle(Editor editor);

  [[nodiscard]] bool has_inspector() const { return are_shown_ && file_.value("inspector", 1) != 0; }
  void set_inspector(bool is_open) { file_.set("inspector", is_open ? 1 : 0); }

 private:
  ui::LayoutFile file_{"live.ini"};
  bool are_shown_;
  bool has_graphs_ = false;
  bool prefers_graph_ = true;
};

}  // namespace kiln::app
