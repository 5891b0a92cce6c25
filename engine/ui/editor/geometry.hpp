// Where the parts of a node lie, in the graph's own units, and how those map to the screen.
#pragma once

#include <imgui.h>

#include "document.hpp"

namespace kiln::editor {

inline constexpr float card_width = 184;
inline constexpr float header_height = 24;
inline constexpr float row_height = 20;
inline constexpr float picture_side = 84;
inline constexpr float card_padding = 8;
inline constexpr float text_height = 14;
/// Below this, text and pictures are too small to draw.
inline constexpr float legible_scale = 0.3F;

/// ImGui's own operators are optional, and a host may have defined others.
struct Vec {
  Vec() = default;
  Vec(float across, float down) : x(across), y(down) {}
  Vec(const ImVec2& other) : x(other.x), y(other.y) {}
  Vec(const Point& other) : x(other[0]), y(other[1]) {}
  operator ImVec2() const { return {x, y}; }
  [[nodiscard]] Point point() const { return {x, y}; }

  Vec operator+(Vec other) const { return {x + other.x, y + other.y}; }
  Vec operator-(Vec other) const { return {x - other.x, y - other.y}; }
  Vec operator*(float factor) const { return {x * factor, y * factor}; }

  float x = 0;
  float y = 0;
};

struct Box {
  [[nodiscard]] static Box between(Vec one, Vec other);
  [[nodiscard]] Box grown(float by) const { return {min - Vec(by, by), max + Vec(by, by)}; }
  [[nodiscard]] Box joined(const Box& other) const;
  [[nodiscard]] bool overlaps(const Box& other) const;
  [[nodiscard]] bool holds(Vec point) const { return overlaps({point, point}); }
  [[nodiscard]] bool encloses(const Box& other) const { return holds(other.min) && holds(other.max); }
  [[nodiscard]] Vec size() const { return max - min; }
  [[nodiscard]] Vec centre() const { return (min + max) * 0.5F; }

  Vec min;
  Vec max;
};

struct Viewport {
  [[nodiscard]] Vec to_screen(Vec point) const { return screen.min + (point - corner) * scale; }
  [[nodiscard]] Vec to_graph(Vec pixel) const { return corner + (pixel - screen.min) * (1 / scale); }
  [[nodiscard]] Box visible() const { return {corner, to_graph(screen.max)}; }

  Box screen;
  /// The point at the canvas's top left.
  Vec corner;
  /// Pixels to a unit.
  float scale = 1;
};

/// From the top: a header, a caption if any, the picture with the outputs beside it, then the inputs.
class CardLayout {
 public:
  CardLayout(const graph::Node& node, const Card& card);
  CardLayout(const Document& document, std::size_t index)
      : CardLayout(document.node(index), document.cards()[index]) {}

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] Box picture() const;
  [[nodiscard]] Vec pin(std::size_t port, bool is_output) const;
  /// One of `count` that share an input's row.
  [[nodiscard]] Box field(std::size_t port, std::size_t component, std::size_t count) const;

 private:
  Box box_;
  float outputs_top_;
  float inputs_top_;
};

/// A colour has one, and an input without a value none.
[[nodiscard]] std::size_t field_count(const graph::Port& port);
[[nodiscard]] bool shows_as_colour(const graph::Port& port);

/// Places the nodes that have no place, in columns by their distance from the inputs.
void arrange(std::vector<graph::Node>& nodes, const std::vector<Card>& cards);

}  // namespace kiln::editor
