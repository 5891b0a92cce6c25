// The number under the pointer, and its text while it is dragged.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <kiln/detail/lexemes.hpp>

namespace kiln::inspector {

using detail::Lexeme;
using detail::split_line;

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
