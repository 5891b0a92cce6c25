// Measures and draws a line of any bytes in the current font.
#pragma once

#include <array>
#include <limits>

#include <imgui.h>

#include "text/text_buffer.hpp"

namespace kiln::inspector {

/// Tabs reach to the next stop. What the font cannot show is a box, one cell wide.
class FontMetrics {
 public:
  /// A boundary in a line. A float would be too coarse in a very long one.
  struct Place {
    std::size_t offset = 0;
    double x = 0;
  };

  FontMetrics();

  /// The width of a digit.
  [[nodiscard]] float cell() const { return ascii_widths_['0']; }
  /// 0 for a character that is drawn as a box, or not at all.
  [[nodiscard]] float glyph_width(std::string_view line, std::size_t offset) const;
  /// `from` must not be the line's end.
  [[nodiscard]] Place next(std::string_view line, Place from) const;
  /// Goes on for as long as it is before `offset` and does not pass `x`.
  [[nodiscard]] Place advance(std::string_view line, Place from, std::size_t offset,
                              double x = std::numeric_limits<double>::infinity()) const;
  [[nodiscard]] std::size_t offset_nearest(std::string_view line, double x) const;

 private:
  std::array<float, 128> ascii_widths_{};
};

/// The part of a line that lies in the current window's clip rectangle. Once it is made, nothing that it does
/// takes longer for a longer line.
class LineLayout {
 public:
  /// `origin` is where the line starts on the screen, with the top of its glyphs.
  LineLayout(const FontMetrics& metrics, std::string_view line, ImVec2 origin);

  /// Offsets here count from the line's start.
  [[nodiscard]] TextRange visible() const { return {first_.offset, last_.offset}; }
  /// On the screen. What is out of view is just outside it.
  [[nodiscard]] float x_of(std::size_t offset) const;
  /// Where the line ends on the screen. Past the view, it is an estimate that is seldom too small.
  [[nodiscard]] float end_x() const;
  /// The byte at which the character under that x begins.
  [[nodiscard]] std::optional<std::size_t> character_at(float x) const;

  /// Draws on from where the last call ended.
  void draw_until(std::size_t offset, ImU32 colour);
  void draw_cursor(std::size_t offset) const;

 private:
  [[nodiscard]] ImVec2 point_of(FontMetrics::Place place) const {
    return {static_cast<float>(origin_.x + place.x), origin_.y};
  }

  const FontMetrics& metrics_;
  std::string_view line_;
  ImVec2 origin_;
  ImDrawList& canvas_ = *ImGui::GetWindowDrawList();
  FontMetrics::Place first_;
  FontMetrics::Place last_;
  FontMetrics::Place pen_;
};

}  // namespace kiln::inspector
