// Just enough of C-like syntax to colour a line and to find the number under the pointer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::inspector {

struct Lexeme {
  enum class Kind : std::uint8_t { plain, keyword, type, number, comment, directive };

  Kind kind = Kind::plain;
  std::string_view text;
};

/// The lexemes cover the line. `in_comment` carries a block comment from one line to the next.
[[nodiscard]] std::vector<Lexeme> split_line(std::string_view line, bool& in_comment);

/// A float literal as it stood when a drag began.
struct Literal {
  /// Its text after moving so many steps of its last digit. It fits in the same place, whatever its sign.
  [[nodiscard]] std::string moved(double steps) const;

  /// In its line, with a minus sign of its own and without its suffix.
  std::size_t start = 0;
  std::size_t length = 0;
  double value = 0;
  int decimals = 0;
  bool follows_minus = false;
};

[[nodiscard]] std::optional<Literal> float_literal(std::string_view line, const Lexeme& lexeme);

}  // namespace kiln::inspector
