// Draws the graph. It takes no input.
#pragma once

#include "geometry.hpp"
#include "thumbnails.hpp"

namespace kiln::editor {

class Painter {
 public:
  Painter(const Document& document, const Viewport& view)
      : document_(document), view_(view), list_(*ImGui::GetWindowDrawList()) {}

  void grid();
  void frames(const Selection& selection);
  void links(const Selection& selection);
  /// Runs from an output to an input.
  void wire(Vec from, Vec to, ImU32 colour, bool bold);
  /// The pin `hot`, if any, is drawn larger.
  void cards(const Selection& selection, const Thumbnails& thumbnails, const std::optional<Pin>& hot);
  void selection_box(const Box& box);

 private:
  void card(std::size_t index, bool selected, const Thumbnails& thumbnails);
  void ports(std::size_t index, const std::optional<Pin>& hot);
  void input_value(const CardLayout& layout, std::size_t index, std::size_t port);
  void error(const Box& card, const std::string& message);
  void fill(const Box& box, ImU32 colour, float rounding, ImDrawFlags corners = 0);
  /// `align` is 0 for the left and 1 for the right. What does not fit shrinks, and is then cut short.
  void text(const Box& box, std::string_view words, ImU32 colour, float align = 0,
            float height = text_height);
  [[nodiscard]] bool is_legible() const { return view_.scale >= legible_scale; }
  [[nodiscard]] bool has_room() const;

  const Document& document_;
  const Viewport& view_;
  ImDrawList& list_;
};

}  // namespace kiln::editor
