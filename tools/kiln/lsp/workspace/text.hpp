// A file's text with its lines, and the way between byte offsets and an editor's lines and columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::lsp {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// What an editor's columns count.
enum class Encoding : std::uint8_t { utf16, utf8 };

/// Both count from 0.
struct Point {
  std::size_t line = 0;
  std::size_t character = 0;
};

/// Lines end in LF, CRLF or CR. A byte that is not UTF-8 counts as one character, as editors show it.
class Text {
 public:
  explicit Text(std::string bytes);

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] std::size_t line_count() const { return line_starts_.size(); }
  /// These three take any number, and stop at the end of the text.
  [[nodiscard]] std::size_t line_start(std::size_t line) const;
  [[nodiscard]] std::string_view line(std::size_t line) const;
  [[nodiscard]] std::size_t line_at(std::size_t offset) const;

  /// A point past the end of its line stands for that end.
  [[nodiscard]] std::size_t offset_of(Point point, Encoding encoding) const;
  [[nodiscard]] Point point_at(std::size_t offset, Encoding encoding) const;

 private:
  std::string bytes_;
  std::vector<std::size_t> line_starts_{0};
};

/// The lines from `first` to `last` gave way to those from `first` to `new_last`. They count from 0.
struct LineEdit {
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t new_last = 0;
};

[[nodiscard]] LineEdit edit_between(const Text& before, const Text& after);

}  // namespace kiln::lsp
