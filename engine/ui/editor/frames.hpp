// Comment frames: where their parts lie, and what they hold. A frame holds whatever lies within it, so moving
// a node in or out is all that it takes to change that.
#pragma once

#include "geometry.hpp"

namespace kiln::editor {

/// A frame's title bar, or its edges. Its inside belongs to the canvas.
struct FrameHit {
  [[nodiscard]] bool is_on_edge() const { return across != 0 || down != 0; }

  std::size_t index = 0;
  /// -1 for the left or top edge, 1 for the right or bottom one, and 0 for neither.
  int across = 0;
  int down = 0;
};

[[nodiscard]] Box box_of(const graph::Frame& frame);
/// It grows as the view shrinks, so that its title can be read: upward, where the frame's nodes do not cover
/// it.
[[nodiscard]] Box title_bar_of(const graph::Frame& frame, const Viewport& view);
/// The frame as it is drawn, with all of its title bar.
[[nodiscard]] Box outline_of(const graph::Frame& frame, const Viewport& view);
/// Their indices. A frame within another is in front of it.
[[nodiscard]] std::vector<std::size_t> frames_back_to_front(const Document& document);

[[nodiscard]] std::optional<FrameHit> frame_at(const Document& document, const Viewport& view, Vec point);
[[nodiscard]] ImGuiMouseCursor cursor_for(const FrameHit& hit);
/// With the edges that were hit moved, but never below a size that can still be grasped.
[[nodiscard]] Box resized(Box box, const FrameHit& edges, Vec by);

[[nodiscard]] Selection everything_in(const Document& document);
/// Adds the nodes whose middles lie in the selected frames, and the frames that lie wholly in them.
[[nodiscard]] Selection with_contents(const Document& document, const Selection& selection);
/// Nothing if none of it exists.
[[nodiscard]] std::optional<Box> bounds_of(const Document& document, const Selection& selection);
/// The selected frame, if nothing else is selected.
[[nodiscard]] std::optional<std::size_t> lone_frame(const Document& document, const Selection& selection);
/// A new frame round the selection, or without one an empty frame whose corner is at `otherwise`.
[[nodiscard]] graph::Frame frame_round(const Document& document, const Selection& selection, Vec otherwise);

}  // namespace kiln::editor
