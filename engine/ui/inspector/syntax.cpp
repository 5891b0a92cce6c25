#include "syntax.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace kiln::inspector {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

Lexeme::Kind kind_of_word(std::string_view word) {
  constexpr std::string_view keywords =
      " break buffer case const continue default discard do else false flat for if in inout layout out "
      "readonly return"
      " shared struct switch true uniform while writeonly ";
  if (keywords.find(' ' + std::string(word) + ' ') != std::string_view::npos) return Lexeme::Kind::keyword;

  constexpr std::string_view types =
      " void bool int uint float double half vec ivec uvec bvec dvec mat dmat sampler isampler usampler "
      "image iimage uimage texture ";
  const std::string stem(word.substr(0, word.find_first_of("0123456789C")));
  return word != "texture" && types.find(' ' + stem + ' ') != std::string_view::npos ? Lexeme::Kind::type
                                                                                     : Lexeme::Kind::plain;
}

std::size_t number_length(std::string_view rest) {
  const bool is_hex = rest.starts_with("0x") || rest.starts_with("0X");
  std::size_t length = 1;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    const bool signs_exponent =
        (c == '+' || c == '-') && !is_hex && (rest[length - 1] == 'e' || rest[length - 1] == 'E');
    if (!is_in_word(c) && c != '.' && !signs_exponent) break;
  }
  return length;
}

Lexeme next_lexeme(std::string_view rest, bool& in_comment) {
  using Kind = Lexeme::Kind;
  if (in_comment || rest.starts_with("/*")) {
    const std::size_t end = rest.find("*/", in_comment ? 0 : 2);
    in_comment = end == std::string_view::npos;
    return {Kind::comment, in_comment ? rest : rest.substr(0, end + 2)};
  }
  if (rest.starts_with("//")) return {Kind::comment, rest};
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1])))
    return {Kind::number, rest.substr(0, number_length(rest))};
  if (is_in_word(rest[0]) || rest[0] == '#') {
    const std::string_view word(rest.begin(), std::find_if_not(rest.begin() + 1, rest.end(), is_in_word));
    return {rest[0] == '#' ? Kind::directive : kind_of_word(word), word};
  }
  const auto starts_another = [](char c) { return is_in_word(c) || c == '/' || c == '.' || c == '#'; };
  return {Kind::plain, {rest.begin(), std::find_if(rest.begin() + 1, rest.end(), starts_another)}};
}

/// Whether a minus sign after this text would subtract.
bool ends_in_operand(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  // At the start of a line, the operand may be on the line before.
  if (text.empty()) return true;
  return !text.ends_with("return") &&
         (is_in_word(text.back()) || std::string_view(").]-/").find(text.back()) != std::string_view::npos);
}

}  // namespace

std::vector<Lexeme> split_line(std::string_view line, bool& in_comment) {
  std::vector<Lexeme> lexemes;
  while (!line.empty()) line.remove_prefix(lexemes.emplace_back(next_lexeme(line, in_comment)).text.size());
  return lexemes;
}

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
