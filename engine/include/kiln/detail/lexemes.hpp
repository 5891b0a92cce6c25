// The compiler's own lexer, as the inspector needs it to colour a line. Hosts compile the inspector
// themselves.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace kiln::detail {

struct Lexeme {
  enum class Kind : std::uint8_t { plain, keyword, type, number, comment, directive, string };

  Kind kind = Kind::plain;
  std::string_view text;
};

/// The lexemes cover the line. `in_comment` carries a block comment from one line to the next.
[[nodiscard]] std::vector<Lexeme> split_line(std::string_view line, bool& in_comment);
/// The same for TOML, whose keys count as types. `open_quote` carries a string of several lines, and is 0
/// outside one.
[[nodiscard]] std::vector<Lexeme> split_toml_line(std::string_view line, char& open_quote);

}  // namespace kiln::detail
