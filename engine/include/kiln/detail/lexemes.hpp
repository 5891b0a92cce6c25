// The compiler's own lexer, as the inspector needs it to colour a line. Hosts compile the inspector
// themselves.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace kiln::detail {

struct Lexeme {
  enum class Kind : std::uint8_t { plain, keyword, type, number, comment, directive };

  Kind kind = Kind::plain;
  std::string_view text;
};

/// The lexemes cover the line. `in_comment` carries a block comment from one line to the next.
[[nodiscard]] std::vector<Lexeme> split_line(std::string_view line, bool& in_comment);

}  // namespace kiln::detail
