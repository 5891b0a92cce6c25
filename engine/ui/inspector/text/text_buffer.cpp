#include "text_buffer.hpp"

#include <algorithm>

#include "shadergen/base/text.hpp"

namespace kiln::inspector {
namespace {

std::size_t column_after(char first_byte, std::size_t column) {
  return first_byte == '\t' ? column + tab_columns - column % tab_columns : column + 1;
}

}  // namespace

Character first_character(std::string_view text) {
  const std::size_t size = text.size();
  const std::optional<char32_t> code = take_code_point(text);
  return {code, size - text.size()};
}

bool is_word_byte(char byte) { return is_word_character(byte) || static_cast<unsigned char>(byte) >= 0x80; }

std::size_t leading_blanks(std::string_view text) {
  return std::min(text.find_first_not_of(" \t"), text.size());
}

void TextBuffer::replace(TextRange range, std::string_view with) {
  std::vector<std::size_t> added;
  for (std::size_t at = with.find('\n'); at != std::string_view::npos; at = with.find('\n', at + 1))
    added.push_back(range.begin + at + 1);
  const auto later = line_starts_.erase(std::ranges::upper_bound(line_starts_, range.begin),
                                        std::ranges::upper_bound(line_starts_, range.end));
  for (auto start = later; start != line_starts_.end(); ++start) *start = *start - range.size() + with.size();
  line_starts_.insert(later, added.begin(), added.end());
  text_.replace(range.begin, range.size(), with);
  ++revision_;
}

std::size_t TextBuffer::line_at(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin()) - 1;
}

TextRange TextBuffer::whole_line(std::size_t number) const {
  return {line_starts_[number], number + 1 < line_count() ? line_starts_[number + 1] : text_.size()};
}

TextRange TextBuffer::line(std::size_t number) const {
  TextRange range = whole_line(number);
  if (number + 1 < line_count()) range.end -= text(range).ends_with("\r\n") ? 2 : 1;
  return range;
}

std::string_view TextBuffer::line_end_near(std::size_t offset) const {
  if (line_count() == 1) return "\n";
  return text(whole_line(std::min(line_at(offset), line_count() - 2))).ends_with("\r\n") ? "\r\n" : "\n";
}

std::size_t TextBuffer::boundary_at(std::size_t offset) const {
  if (offset >= text_.size()) return text_.size();
  constexpr std::size_t longest_character = 4;
  for (std::size_t back = 1; back < longest_character && back <= offset; ++back) {
    if (boundary_after(offset - back) > offset) return offset - back;
  }
  return offset;
}

std::size_t TextBuffer::boundary_before(std::size_t offset) const {
  return offset == 0 ? 0 : boundary_at(offset - 1);
}

std::size_t TextBuffer::boundary_after(std::size_t offset) const {
  if (offset >= text_.size()) return text_.size();
  const std::string_view rest = std::string_view(text_).substr(offset);
  return offset + (rest.starts_with("\r\n") ? 2 : first_character(rest).size);
}

std::size_t TextBuffer::column_at(std::size_t offset) const {
  std::size_t column = 0;
  for (std::size_t at = line_starts_[line_at(offset)]; at < offset; at = boundary_after(at))
    column = column_after(text_[at], column);
  return column;
}

std::size_t TextBuffer::offset_of_column(std::size_t number, std::size_t column) const {
  const TextRange range = line(number);
  std::size_t at = range.begin;
  for (std::size_t reached = 0; at < range.end; at = boundary_after(at)) {
    reached = column_after(text_[at], reached);
    if (reached > column) break;
  }
  return at;
}

}  // namespace kiln::inspector
