#include "shadergen/frontends/glsl/lexer.hpp"

#include <algorithm>

namespace kiln::glsl {

bool Lexer::skip_continuation() {
  if (peek() != '\\') return false;
  const std::size_t newline = peek(1) == '\r' ? 2 : 1;
  if (peek(newline) != '\n') return false;
  at_ += newline + 1;
  return true;
}

bool Lexer::skip_comment() {
  if (peek() != '/') return false;
  if (peek(1) == '*') {
    const std::size_t close = text_.find("*/", at_ + 2);
    at_ = close == std::string_view::npos ? text_.size() : close + 2;
    return true;
  }
  if (peek(1) != '/') return false;
  while (at_ < text_.size() && peek() != '\n') {
    if (!skip_continuation()) ++at_;
  }
  return true;
}

void Lexer::skip_string() {
  for (++at_; at_ < text_.size() && peek() != '\n' && peek() != '"';) {
    if (!skip_continuation()) at_ += peek() == '\\' && peek(1) != '\0' ? 2 : 1;
  }
  if (peek() == '"') ++at_;
}

void Lexer::skip_directive() {
  bool quoted = false;
  while (at_ < text_.size() && peek() != '\n') {
    if (skip_continuation() || (!quoted && skip_comment())) continue;
    if (peek() == '"') quoted = !quoted;
    ++at_;
  }
}

Token Lexer::next() {
  while (at_ < text_.size()) {
    if (static_cast<unsigned char>(peek()) <= ' ') {
      if (text_[at_++] == '\n') line_is_blank_ = true;
    } else if (!skip_continuation() && !skip_comment()) {
      break;
    }
  }
  const std::size_t start = at_;
  Token::Kind kind = Token::Kind::symbol;
  if (at_ == text_.size()) {
    kind = Token::Kind::end;
  } else if (peek() == '#' && line_is_blank_) {
    kind = Token::Kind::directive;
    skip_directive();
  } else if (peek() == '"') {
    kind = Token::Kind::string;
    skip_string();
  } else if (is_digit(peek())) {
    // An exponent's sign splits the number in three, none of which is a word.
    kind = Token::Kind::number;
    while (is_word_character(peek()) || peek() == '.') ++at_;
  } else if (is_word_character(peek())) {
    kind = Token::Kind::word;
    while (is_word_character(peek())) ++at_;
  } else {
    ++at_;
  }
  line_is_blank_ = false;
  return {kind, text_.substr(start, at_ - start)};
}

std::uint32_t line_of(std::string_view text, std::string_view part) {
  const std::string_view before = text.substr(0, static_cast<std::size_t>(part.data() - text.data()));
  return 1 + static_cast<std::uint32_t>(std::ranges::count(before, '\n'));
}

}  // namespace kiln::glsl
