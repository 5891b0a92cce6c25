#include "line_layout.hpp"

#include <algorithm>
#include <cmath>

#include "widgets.hpp"

namespace kiln::inspector {
namespace {

float width_of_glyph(std::string_view bytes) {
  return ImGui::GetFont()
      ->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, bytes.data(), bytes.data() + bytes.size())
      .x;
}

}  // namespace

FontMetrics::FontMetrics() {
  for (char c = ' '; c <= '~'; ++c) ascii_widths_[static_cast<unsigned char>(c)] = width_of_glyph({&c, 1});
}

float FontMetrics::glyph_width(std::string_view line, std::size_t offset) const {
  if (const auto byte = static_cast<unsigned char>(line[offset]); byte < ascii_widths_.size())
    return ascii_widths_[byte];
  const auto [code, size] = first_character(line.substr(offset));
  return code && detail::font_has(*code) ? width_of_glyph(line.substr(offset, size)) : 0;
}

FontMetrics::Place FontMetrics::next(std::string_view line, Place from) const {
  if (line[from.offset] == '\t') {
    const double stop = static_cast<double>(cell()) * tab_columns;
    // The half cell keeps rounding from making a tab of no width.
    return {from.offset + 1, (std::floor((from.x + cell() / 2) / stop) + 1) * stop};
  }
  const bool is_ascii = static_cast<unsigned char>(line[from.offset]) < ascii_widths_.size();
  const float width = glyph_width(line, from.offset);
  return {from.offset + (is_ascii ? 1 : first_character(line.substr(from.offset)).size),
          from.x + (width > 0 ? width : cell())};
}

FontMetrics::Place FontMetrics::advance(std::string_view line, Place from, std::size_t offset,
                                        double x) const {
  while (from.offset < std::min(offset, line.size())) {
    const Place after = next(line, from);
    if (after.x > x) break;
    from = after;
  }
  return from;
}

std::size_t FontMetrics::offset_nearest(std::string_view line, double x) const {
  const Place before = advance(line, {}, line.size(), x);
  if (before.offset == line.size()) return before.offset;
  const Place after = next(line, before);
  return x - before.x < after.x - x ? before.offset : after.offset;
}

LineLayout::LineLayout(const FontMetrics& metrics, std::string_view line, ImVec2 origin)
    : metrics_(metrics), line_(line), origin_(origin) {
  // So that a character that is partly in view counts, however wide.
  const double margin = 2.0 * tab_columns * metrics.cell();
  first_ = pen_ = metrics.advance(line, {}, line.size(), canvas_.GetClipRectMin().x - margin - origin.x);
  last_ = metrics.advance(line, first_, line.size(), canvas_.GetClipRectMax().x + margin - origin.x);
}

float LineLayout::x_of(std::size_t offset) const {
  return point_of(metrics_.advance(line_, first_, std::min(offset, last_.offset))).x;
}

float LineLayout::end_x() const {
  return point_of(last_).x + static_cast<float>(line_.size() - last_.offset) * metrics_.cell();
}

std::optional<std::size_t> LineLayout::character_at(float x) const {
  const std::size_t offset =
      metrics_.advance(line_, first_, last_.offset, static_cast<double>(x) - origin_.x).offset;
  return x >= origin_.x && offset < last_.offset ? std::optional(offset) : std::nullopt;
}

void LineLayout::draw_until(std::size_t offset, ImU32 colour) {
  for (; pen_.offset < std::min(offset, last_.offset); pen_ = metrics_.next(line_, pen_)) {
    if (line_[pen_.offset] == ' ' || line_[pen_.offset] == '\t') continue;
    const ImVec2 point = point_of(pen_);
    const auto [code, size] = first_character(line_.substr(pen_.offset));
    if (metrics_.glyph_width(line_, pen_.offset) > 0) {
      canvas_.AddText(point, colour, line_.data() + pen_.offset, line_.data() + pen_.offset + size);
    } else {
      canvas_.AddRect({point.x + 1, point.y + ems(0.15F)},
                      {point.x + metrics_.cell() - 1, point.y + ems(0.9F)}, code ? colour : warning_colour);
    }
  }
}

void LineLayout::draw_cursor(std::size_t offset) const {
  const float x = std::floor(x_of(offset));
  canvas_.AddRectFilled({x, origin_.y}, {x + std::round(ems(0.12F)), origin_.y + ems(1)},
                        IM_COL32(242, 242, 246, 255));
}

}  // namespace kiln::inspector
