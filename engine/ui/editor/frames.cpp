#include "frames.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln::editor {
namespace {

constexpr float title_bar_height = 28;
constexpr float frame_margin = 16;
constexpr float least_frame_side = 64;
constexpr float edge_reach_pixels = 4;

/// Which end of a span the place is near, as FrameHit counts them.
int end_near(float place, float low, float high, float reach) {
  if (std::abs(place - high) <= reach) return 1;
  return std::abs(place - low) <= reach ? -1 : 0;
}

void move_end(float& low, float& high, int end, float by) {
  if (end < 0) low = std::min(low + std::round(by), high - least_frame_side);
  if (end > 0) high = std::max(high + std::round(by), low + least_frame_side);
}

}  // namespace

Box box_of(const graph::Frame& frame) { return {frame.at, Vec(frame.at) + frame.size}; }

Box title_bar_of(const graph::Frame& frame, const Viewport& view) {
  const Box box = box_of(frame);
  const float legible = std::max(title_bar_height, 1.2F * ImGui::GetFontSize() / view.scale);
  const float height = std::min(legible, box.size().y / 2);
  const float inside = std::min(height, title_bar_height);
  return {{box.min.x, box.min.y - (height - inside)}, {box.max.x, box.min.y + inside}};
}

Box outline_of(const graph::Frame& frame, const Viewport& view) {
  return box_of(frame).joined(title_bar_of(frame, view));
}

std::vector<std::size_t> frames_back_to_front(const Document& document) {
  const std::vector<graph::Frame>& frames = document.graph().frames;
  std::vector<std::size_t> order(frames.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t i) { return std::pair(-frames[i].size[0] * frames[i].size[1], i); });
  return order;
}

std::optional<FrameHit> frame_at(const Document& document, const Viewport& view, Vec point) {
  const float reach = edge_reach_pixels / view.scale;
  std::optional<FrameHit> foremost;
  for (const std::size_t index : frames_back_to_front(document)) {
    const graph::Frame& frame = document.graph().frames[index];
    const Box box = outline_of(frame, view);
    if (!box.grown(reach).holds(point)) continue;
    const FrameHit hit{index, end_near(point.x, box.min.x, box.max.x, reach),
                       end_near(point.y, box.min.y, box.max.y, reach)};
    if (hit.is_on_edge() || title_bar_of(frame, view).holds(point)) foremost = hit;
  }
  return foremost;
}

ImGuiMouseCursor cursor_for(const FrameHit& hit) {
  if (!hit.is_on_edge()) return ImGuiMouseCursor_Hand;
  if (hit.down == 0) return ImGuiMouseCursor_ResizeEW;
  if (hit.across == 0) return ImGuiMouseCursor_ResizeNS;
  return hit.across == hit.down ? ImGuiMouseCursor_ResizeNWSE : ImGuiMouseCursor_ResizeNESW;
}

Box resized(Box box, const FrameHit& edges, Vec by) {
  move_end(box.min.x, box.max.x, edges.across, by.x);
  move_end(box.min.y, box.max.y, edges.down, by.y);
  return box;
}

Selection everything_in(const Document& document) {
  Selection all;
  for (const graph::Node& node : document.graph().nodes) all.nodes.insert(node.id);
  for (std::size_t i = 0; i < document.graph().frames.size(); ++i) all.frames.insert(i);
  return all;
}

Selection with_contents(const Document& document, const Selection& selection) {
  const std::vector<graph::Frame>& frames = document.graph().frames;
  Selection all = selection;
  for (const std::size_t index : selection.frames) {
    if (index >= frames.size()) continue;
    const Box box = box_of(frames[index]);
    for (std::size_t i = 0; i < document.cards().size(); ++i) {
      if (box.holds(CardLayout(document, i).box().centre())) all.nodes.insert(document.node(i).id);
    }
    for (std::size_t i = 0; i < frames.size(); ++i) {
      if (box.encloses(box_of(frames[i]))) all.frames.insert(i);
    }
  }
  return all;
}

std::optional<Box> bounds_of(const Document& document, const Selection& selection) {
  std::optional<Box> bounds;
  const auto take_in = [&](const Box& box) { bounds = bounds.value_or(box).joined(box); };
  for (const std::string& id : selection.nodes) {
    if (const std::optional<std::size_t> index = document.find(id))
      take_in(CardLayout(document, *index).box());
  }
  for (const std::size_t index : selection.frames) {
    if (index < document.graph().frames.size()) take_in(box_of(document.graph().frames[index]));
  }
  return bounds;
}

std::optional<std::size_t> lone_frame(const Document& document, const Selection& selection) {
  if (!selection.nodes.empty() || selection.frames.size() != 1) return std::nullopt;
  const std::size_t index = *selection.frames.begin();
  return index < document.graph().frames.size() ? std::optional(index) : std::nullopt;
}

graph::Frame frame_round(const Document& document, const Selection& selection, Vec otherwise) {
  Box box{otherwise, otherwise + Vec(2 * card_width, 1.5F * card_width)};
  if (const std::optional<Box> bounds = bounds_of(document, selection)) {
    box = bounds->grown(frame_margin);
    box.min.y -= title_bar_height;
  }
  return {"Comment", box.min.point(), box.size().point()};
}

}  // namespace kiln::editor
