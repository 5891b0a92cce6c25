// Splits GLSL just far enough to find directives and declarations. It accepts any text: finding fault is
// glslang's job.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "shadergen/base/text.hpp"

namespace kiln::glsl {

struct Token {
  enum class Kind : std::uint8_t { end, word, number, string, symbol, directive };

  Kind kind = Kind::end;
  /// Points into the source. A symbol is one character; a directive runs from `#` to the end of its line.
  std::string_view text;

  [[nodiscard]] bool is(char symbol) const { return kind == Kind::symbol && text[0] == symbol; }
  [[nodiscard]] bool is_word() const { return kind == Kind::word; }
  [[nodiscard]] bool touches(const Token& next) const {
    return text.data() + text.size() == next.text.data();
  }
  explicit operator bool() const { return kind != Kind::end; }
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  /// Skips blanks, comments and line continuations.
  Token next();

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool skip_continuation();
  bool skip_comment();
  void skip_string();
  void skip_directive();

  std::string_view text_;
  std::size_t at_ = 0;
  bool line_is_blank_ = true;
};

/// The line, from 1, on which `part` of `text` starts.
[[nodiscard]] std::uint32_t line_of(std::string_view text, std::string_view part);

}  // namespace kiln::glsl
