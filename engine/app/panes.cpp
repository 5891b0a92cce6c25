#include "engine/app/panes.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::app {

Panes::Places Panes::arrange(ImVec2 display) {
  Places places{.viewport = {{}, display}};
  const float em = ImGui::GetFontSize();
  const float top = ImGui::GetFrameHeight() + 2 * std::round(0.35F * em);
  const float bottom = display.y - std::round(1.45F * em);
  // A window that is too small for any pane still shows the picture.
  if (!are_shown_ || bottom - top < 4 * em || display.x < 8 * em) return places;
  places.toolbar = {{}, {display.x, top}};
  places.status_bar = {{0, bottom}, display};
  places.viewport = {{0, top}, {display.x, bottom}};

  // Each of these gives the second half of a pane to another.
  const auto take = [&](const char* name, ui::Rect& pane, ui::Split split, float usual_share) {
    const ui::Halves halves = ui::divide(file_, name, pane, split, usual_share);
    pane = halves.first;
    return halves.second;
  };
  // The inspector's tabs need this much, which a small window must take from the code.
  const float inspector_share = std::min(29 * em / display.x, 0.52F);
  if (editor() != Editor::none) {
    places.editor =
        take("editor_left", places.viewport, ui::Split::side_by_side, std::max(inspector_share, 0.44F));
    if (has_inspector()) places.inspector = take("inspector_top", places.viewport, ui::Split::stacked, 0.48F);
  } else if (has_inspector()) {
    places.inspector = take("inspector_left", places.viewport, ui::Split::side_by_side, 1 - inspector_share);
  }
  places.problems =
      take("problems_top", places.editor ? *places.editor : places.viewport, ui::Split::stacked, 0.85F);
  return places;
}

Panes::Editor Panes::editor() const {
  if (!are_shown_ || file_.value("editor", 1) == 0) return Editor::none;
  return has_graphs_ && prefers_graph_ ? Editor::graph : Editor::code;
}

void Panes::show(Editor editor) {
  are_shown_ = true;
  file_.set("editor", editor != Editor::none ? 1 : 0);
  if (editor != Editor::none && has_graphs_) prefers_graph_ = editor == Editor::graph;
}

void Panes::toggle(Editor editor) {
  if (editor != Editor::graph || has_graphs_) show(this->editor() == editor ? Editor::none : editor);
}

}  // namespace kiln::app
