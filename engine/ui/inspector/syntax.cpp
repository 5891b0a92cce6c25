#include "syntax.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

namespace kiln::inspector {
namespace {

/// Whether a minus sign after this text would subtract.
bool ends_in_operand(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  // At the start of a line, the operand may be on the line before.
  if (text.empty()) return true;
  return !text.ends_with("return") &&
         (std::isalnum(static_cast<unsigned char>(text.back())) != 0 ||
          std::string_view("_).]-/").find(text.back()) != std::string_view::npos);
}

}  // namespace

std::optional<Literal> float_literal(std::string_view line, const Lexeme& lexeme) {
  const std::string_view text = lexeme.text;
  if (lexeme.kind != Lexeme::Kind::number || text.find_first_of("xX") != std::string_view::npos ||
      text.find_first_of(".eE") == std::string_view::npos) {
    return std::nullopt;
  }
  Literal literal{.start = static_cast<std::size_t>(text.data() - line.data())};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), literal.value);
  if (error != std::errc() || literal.value > 1e15) return std::nullopt;
  literal.length = static_cast<std::size_t>(end - text.data());

  // A step is about a hundredth of the value.
  const int magnitude = literal.value > 0 ? static_cast<int>(std::floor(std::log10(literal.value))) : 0;
  literal.decimals = std::min(2 - magnitude, 40);
  if (line.substr(0, literal.start).ends_with('-')) {
    literal.follows_minus = ends_in_operand(line.substr(0, literal.start - 1));
    if (!literal.follows_minus)
      literal = {literal.start - 1, literal.length + 1, -literal.value, literal.decimals};
  }
  return literal;
}

std::string Literal::moved(double steps) const {
  std::array<char, 96> digits{};
  const double next = value + std::round(steps) * std::pow(10.0, -decimals);
  std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(next),
                                                std::chars_format::fixed, std::max(decimals, 1))
                                      .ptr);
  while (text.ends_with('0') && !text.ends_with(".0")) text.pop_back();
  if (next >= 0 || text == "0.0") return text;
  return (follows_minus ? " -" : "-") + text;
}

}  // namespace kiln::inspector
