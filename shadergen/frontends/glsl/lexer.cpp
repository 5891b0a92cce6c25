#include "shadergen/frontends/glsl/lexer.hpp"

#include <algorithm>
#include <array>

namespace kiln::glsl {
namespace {

using CharacterSet = std::array<bool, 256>;

constexpr CharacterSet characters_where(bool (*holds)(char)) {
  CharacterSet set{};
  for (std::size_t code = 0; code < set.size(); ++code) set[code] = holds(static_cast<char>(code));
  return set;
}

constexpr CharacterSet word_characters = characters_where(is_word_character);
constexpr CharacterSet digit_characters = characters_where(is_digit);
constexpr CharacterSet hexadecimal_characters =
    characters_where([](char c) { return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); });
/// Those that cannot end a line, nor hide its end.
constexpr CharacterSet plain_characters =
    characters_where([](char c) { return c != '\n' && c != '\\' && c != '/' && c != '"'; });

std::size_t end_of_run(std::string_view text, std::size_t at, const CharacterSet& set) {
  while (at < text.size() && set[static_cast<unsigned char>(text[at])]) ++at;
  return at;
}

char character_at(std::string_view text, std::size_t at) { return at < text.size() ? text[at] : '\0'; }

/// The size of the line continuation at `at`, or 0.
std::size_t continuation_at(std::string_view text, std::size_t at) {
  if (character_at(text, at) != '\\') return 0;
  const std::size_t newline = character_at(text, at + 1) == '\r' ? 2 : 1;
  return character_at(text, at + newline) == '\n' ? newline + 1 : 0;
}

/// Of the first of `suffixes` that the text starts with in either case, or 0.
std::size_t suffix_size(std::string_view text, std::initializer_list<std::string_view> suffixes) {
  const auto is_letter = [](char c, char lower) { return c == lower || c == lower - 'a' + 'A'; };
  if (text.empty() || !is_word_character(text[0])) return 0;
  for (const std::string_view suffix : suffixes) {
    if (std::ranges::equal(text.substr(0, suffix.size()), suffix, is_letter)) return suffix.size();
  }
  return 0;
}

/// As in glslang, and unlike in C, it ends where its suffix does. So `1.0.xxx` is a swizzle, and `2PI` ends
/// in a word that may be a macro.
std::size_t number_size(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const std::size_t whole =
      is_hexadecimal ? end_of_run(text, 2, hexadecimal_characters) : end_of_run(text, 0, digit_characters);
  std::size_t at = whole;
  if (!is_hexadecimal && character_at(text, at) == '.') at = end_of_run(text, at + 1, digit_characters);
  if (character_at(text, at) == 'e' || character_at(text, at) == 'E') {
    const bool has_sign = character_at(text, at + 1) == '+' || character_at(text, at + 1) == '-';
    at = end_of_run(text, at + (has_sign ? 2 : 1), digit_characters);
  }
  const std::size_t real = suffix_size(text.substr(at), {"f", "lf", "hf", "bf"});
  return at + (real != 0 || at != whole ? real : suffix_size(text.substr(at), {"ul", "us", "u", "l", "s"}));
}

std::size_t symbol_size(std::string_view text) {
  const bool is_doubled = character_at(text, 1) == text[0];
  const bool has_equals = character_at(text, 1) == '=';
  switch (text[0]) {
    case '<':
    case '>':
      if (is_doubled) return character_at(text, 2) == '=' ? 3 : 2;
      return has_equals ? 2 : 1;
    case '+':
    case '-':
    case '&':
    case '|':
    case '^':
      return is_doubled || has_equals ? 2 : 1;
    case '*':
    case '/':
    case '%':
    case '=':
    case '!':
      return has_equals ? 2 : 1;
    case '#':
      return is_doubled ? 2 : 1;
    default:
      return 1;
  }
}

struct Shape {
  Token::Kind kind;
  std::size_t size;
};

/// Of the word, number or symbol that the text starts with.
Shape shape_of(std::string_view text) {
  if (is_digit(text[0]) || (text[0] == '.' && is_digit(character_at(text, 1))))
    return {Token::Kind::number, number_size(text)};
  if (const std::size_t size = end_of_run(text, 0, word_characters); size != 0)
    return {Token::Kind::word, size};
  return {Token::Kind::symbol, symbol_size(text)};
}

/// The same, where line continuations may split it.
Shape shape_across_lines(std::string_view text) {
  // glslang takes no longer token.
  constexpr std::size_t reach = 1100;
  text = text.substr(0, reach);
  text = text.substr(0, text.find_first_of(" \t"));
  Shape shape = shape_of(spliced(text));
  std::size_t at = 0;
  for (std::size_t left = shape.size; left > 0; --left, ++at) {
    while (const std::size_t size = continuation_at(text, at)) at += size;
  }
  shape.size = at;
  return shape;
}

}  // namespace

std::string spliced(std::string_view text) {
  std::string joined;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t skipped = continuation_at(text, at);
    if (skipped == 0) joined += text[at];
    at += std::max<std::size_t>(skipped, 1);
  }
  return joined;
}

void Lexer::move_to(std::size_t end) {
  const std::string_view passed = text_.substr(0, end);
  for (std::size_t at = passed.find('\n', at_); at != std::string_view::npos;
       at = passed.find('\n', at + 1)) {
    ++line_;
    line_start_ = at + 1;
  }
  at_ = end;
}

bool Lexer::skip_continuation() {
  const std::size_t size = continuation_at(text_, at_);
  if (size != 0) move_to(at_ + size);
  return size != 0;
}

void Lexer::skip_block_comment() {
  // Slashes are rarer in comments than stars are.
  std::size_t slash = text_.find('/', at_ + 3);
  while (slash != std::string_view::npos && text_[slash - 1] != '*') slash = text_.find('/', slash + 1);
  if (slash == std::string_view::npos) unclosed_comment_ = start_token().place;
  move_to(slash == std::string_view::npos ? text_.size() : slash + 1);
}

void Lexer::skip_line_comment() {
  for (;;) {
    at_ = std::min(text_.find('\n', at_), text_.size());
    const std::size_t last = at_ - (text_[at_ - 1] == '\r' ? 2 : 1);
    if (at_ == text_.size() || text_[last] != '\\') return;
    continued_comment_ = {.line = line_, .column = static_cast<std::uint32_t>(last - line_start_ + 1)};
    if (!comments_continue_) return;
    move_to(at_ + 1);
  }
}

bool Lexer::skip_comment() {
  if (peek() != '/' || (peek(1) != '*' && peek(1) != '/')) return false;
  if (peek(1) == '*') {
    skip_block_comment();
  } else {
    skip_line_comment();
  }
  return true;
}

void Lexer::skip_blanks() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (c == '\n') {
      line_start_ = ++at_;
      ++line_;
      line_is_blank_ = true;
    } else if (static_cast<unsigned char>(c) <= ' ') {
      ++at_;
    } else {
      const bool skipped = (c == '/' && skip_comment()) || (c == '\\' && skip_continuation());
      if (!skipped) return;
    }
  }
}

void Lexer::skip_string() {
  for (++at_; at_ < text_.size() && peek() != '\n' && peek() != '"';) {
    if (!skip_continuation()) at_ += peek() == '\\' && peek(1) != '\0' ? 2 : 1;
  }
  if (peek() == '"') ++at_;
}

void Lexer::skip_line() {
  for (;;) {
    at_ = end_of_run(text_, at_, plain_characters);
    if (at_ == text_.size() || peek() == '\n') return;
    if (peek() == '"') {
      skip_string();
    } else if (!skip_continuation() && !skip_comment()) {
      ++at_;
    }
  }
}

Token Lexer::start_token() const {
  return {.text = {text_.data() + at_, 0},
          .place = {.line = line_, .column = static_cast<std::uint32_t>(at_ - line_start_ + 1)}};
}

Token Lexer::next() {
  skip_blanks();
  Token token = start_token();
  const std::size_t start = at_;
  if (at_ == text_.size()) return token;
  if (text_[at_] == '#' && line_is_blank_) return next_line();
  if (text_[at_] == '"') {
    token.kind = Token::Kind::string;
    skip_string();
  } else if (const Shape shape = shape_of(rest()); peek(shape.size) != '\\') {
    token.kind = shape.kind;
    at_ += shape.size;
  } else {
    const Shape whole = shape_across_lines(rest());
    token.kind = whole.kind;
    move_to(at_ + whole.size);
  }
  line_is_blank_ = false;
  token.text = {text_.data() + start, at_ - start};
  return token;
}

Token Lexer::next_line() {
  skip_blanks();
  Token token = start_token();
  const std::size_t start = at_;
  if (at_ == text_.size()) return token;
  token.kind = text_[at_] == '#' && line_is_blank_ ? Token::Kind::directive : Token::Kind::line;
  skip_line();
  line_is_blank_ = false;
  token.text = text_.substr(start, at_ - start);
  return token;
}

}  // namespace kiln::glsl
