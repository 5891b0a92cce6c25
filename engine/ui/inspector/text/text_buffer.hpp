// Text as a file holds it, with an index of its lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::inspector {

inline constexpr std::size_t tab_columns = 4;

/// In bytes.
struct TextRange {
  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return begin == end; }
  bool operator==(const TextRange&) const = default;

  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Character {
  /// Absent for a byte that is not part of well-formed UTF-8.
  std::optional<char32_t> code;
  std::size_t size = 1;
};

/// `text` must not be empty.
[[nodiscard]] Character first_character(std::string_view text);

/// Whether the byte belongs to a name. All that are not ASCII do.
[[nodiscard]] bool is_word_byte(char byte);

/// How many spaces and tabs it starts with.
[[nodiscard]] std::size_t leading_blanks(std::string_view text);

/// Nothing is decoded or converted, so what is not edited stays byte for byte. A line ends in LF or CRLF.
/// Lines and columns count from 0.
class TextBuffer {
 public:
  explicit TextBuffer(std::string_view text = {}) { replace({}, text); }

  void replace(TextRange range, std::string_view with);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string_view text(TextRange range) const {
    return std::string_view(text_).substr(range.begin, range.size());
  }
  /// Goes up with each `replace`.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  [[nodiscard]] std::size_t line_count() const { return line_starts_.size(); }
  [[nodiscard]] std::size_t line_at(std::size_t offset) const;
  /// These two leave out the line's end.
  [[nodiscard]] TextRange line(std::size_t number) const;
  [[nodiscard]] std::string_view line_text(std::size_t number) const { return text(line(number)); }
  /// With its end.
  [[nodiscard]] TextRange whole_line(std::size_t number) const;
  /// The one that a new line should get there.
  [[nodiscard]] std::string_view line_end_near(std::size_t offset) const;

  /// A boundary is where a cursor may stand: not within a character or a CRLF. These stay within the text.
  [[nodiscard]] std::size_t boundary_at(std::size_t offset) const;
  [[nodiscard]] std::size_t boundary_before(std::size_t offset) const;
  [[nodiscard]] std::size_t boundary_after(std::size_t offset) const;

  /// A character takes one column, and a tab reaches to the next multiple of `tab_columns`.
  [[nodiscard]] std::size_t column_at(std::size_t offset) const;
  [[nodiscard]] std::size_t offset_of_column(std::size_t number, std::size_t column) const;

 private:
  std::string text_;
  std::vector<std::size_t> line_starts_{0};
  std::uint64_t revision_ = 0;
};

}  // namespace kiln::inspector
