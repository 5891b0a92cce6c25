// The mouse and the keys on the area that shows the nodes.
#pragma once

#include "frames.hpp"
#include "search.hpp"
#include "thumbnails.hpp"

namespace kiln::editor {

class NodeCanvas {
 public:
  NodeCanvas(Document& document, Selection& selection, const GraphEditorDesc& desc)
      : document_(document),
        selection_(selection),
        desc_(desc),
        search_(desc.compile.graph_nodes),
        thumbnails_(desc.thumbnails) {}

  /// Fills the rest of the window.
  void draw();
  /// These three act in the next `draw`.
  void show_all() { wants_all_ = true; }
  void ask_for_node() { wants_search_ = true; }
  void ask_for_frame() { wants_frame_ = true; }
  /// Whether the last `draw` would have taken keys.
  [[nodiscard]] bool has_keyboard() const { return has_keyboard_; }
  /// Drops whatever refers to nodes by their index.
  void cancel();

 private:
  enum class Gesture : std::uint8_t { none, pan, move, box, link, value, resize };

  /// What is under the mouse.
  struct Hit {
    std::optional<std::size_t> node;
    std::optional<Pin> pin;
    /// An input whose value it is on, and which component.
    std::optional<Pin> field;
    std::size_t component = 0;
    /// Only where there is no node.
    std::optional<FrameHit> frame;
  };

  [[nodiscard]] Vec mouse() const { return view_.to_graph(ImGui::GetIO().MousePos); }
  [[nodiscard]] Hit hit_test() const;
  [[nodiscard]] std::optional<Pin> link_target(const Hit& hit) const;
  /// An edit from elsewhere may have taken the held pin or its value away.
  [[nodiscard]] bool has_lost_hold() const;
  void fit_view();
  void zoom(float notches);
  void begin_gesture(const Hit& hit);
  void select_under(const Hit& hit);
  void continue_gesture();
  void drag_value();
  void select_within(const Box& box);
  void end_gesture(const Hit& hit);
  void connect(Pin one, Pin other);
  void open_search(Vec at, std::optional<Pin> loose_end);
  /// Round the selection, or without one at that place.
  void add_frame(Vec at);
  void take_keys();
  void draw_search();
  void draw_value_popup();
  void draw_title_popup();
  void paint(const Hit& hit);

  Document& document_;
  Selection& selection_;
  const GraphEditorDesc& desc_;
  Search search_;
  Thumbnails thumbnails_;
  Viewport view_;
  bool wants_all_ = true;
  /// Until the user clicks or zooms, the view fits the graph to whatever room it has.
  bool is_touched_ = false;
  bool wants_search_ = false;
  bool wants_frame_ = false;
  bool has_keyboard_ = false;

  Gesture gesture_ = Gesture::none;
  ImGuiMouseButton button_ = ImGuiMouseButton_Left;
  /// Where the gesture began, in the graph and on the screen, and whether the mouse has left that place.
  Vec start_;
  Vec start_pixel_;
  bool dragged_ = false;
  /// The selection with what its frames held as the move began, and how far that has been moved.
  Selection moving_;
  Vec moved_;
  /// The frame that is resized, and its box before that.
  FrameHit resized_;
  Box first_box_;
  /// The pin that a link is drawn from, or the input whose value is edited.
  std::optional<Pin> held_;
  /// The link was pulled off an input.
  bool detached_ = false;
  std::size_t component_ = 0;
  /// The dragged value before rounding.
  double exact_ = 0;
};

}  // namespace kiln::editor
