// The one lexer for GLSL, which serves HLSL and Slang too. It accepts any text: finding fault is for the
// preprocessor and for glslang.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shadergen/base/text.hpp"

namespace kiln::glsl {

/// Places compare in the order in which the preprocessor read them.
struct Place {
  /// An index into TokenStream::sections.
  std::uint32_t section = 0;
  /// From 1, as an editor counts them, whatever #line says. A column is a byte. 0 is no place in the file.
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  auto operator<=>(const Place&) const = default;
};

struct Token {
  /// Only `Lexer::next_line` makes a `line`.
  enum class Kind : std::uint8_t { end, word, number, string, symbol, directive, line };

  /// A symbol is a whole operator, such as "<<=". A number has its suffix, and no sign. A directive runs from
  /// `#` to the end of its line.
  std::string_view text;
  Kind kind = Kind::end;
  /// It is spelt in a macro's body, and has the place of that macro's use.
  bool is_from_macro = false;
  /// It named a macro within that macro's own replacement, and so is never expanded.
  bool is_final = false;
  /// It is spelt inside an #if, where glslang lets a number have any suffix.
  bool is_conditional = false;
  Place place;

  [[nodiscard]] bool is(char symbol) const {
    return kind == Kind::symbol && text[0] == symbol && text.size() == 1;
  }
  [[nodiscard]] bool is_word() const { return kind == Kind::word; }
  [[nodiscard]] bool is_literal() const { return kind == Kind::number || text == "true" || text == "false"; }
  [[nodiscard]] bool opens() const { return is('(') || is('[') || is('{'); }
  [[nodiscard]] bool closes() const { return is(')') || is(']') || is('}'); }
  [[nodiscard]] bool touches(const Token& next) const {
    return text.data() + text.size() == next.text.data();
  }
  explicit operator bool() const { return kind != Kind::end; }
};

using Tokens = std::vector<Token>;

/// Tokens view the text.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  /// For a part of a line, where `#` starts no directive.
  [[nodiscard]] static Lexer within_line(std::string_view text) {
    Lexer lexer(text);
    lexer.line_is_blank_ = false;
    return lexer;
  }

  /// Skips blanks, comments and line continuations. A continuation within a token stays in its text.
  Token next();
  /// A directive, or else all the code up to the end of its line. That is much quicker than `next`.
  Token next_line();

  /// What follows the last token, and the line on which that starts.
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] std::uint32_t line() const { return line_; }

  /// Before GLSL 4.20, a backslash does not continue a `//` comment.
  void set_comments_continue(bool continues) { comments_continue_ = continues; }
  /// A backslash that has ended a `//` comment since the last call. Its line is 0 if there is none.
  Place take_continued_comment() { return std::exchange(continued_comment_, {}); }
  /// The line of a `/*` that the text never closes, or 0, and its column.
  [[nodiscard]] std::uint32_t unclosed_comment() const { return unclosed_comment_.line; }
  [[nodiscard]] std::uint32_t unclosed_comment_column() const { return unclosed_comment_.column; }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  [[nodiscard]] Token start_token() const;
  void move_to(std::size_t end);
  void skip_blanks();
  bool skip_continuation();
  bool skip_comment();
  void skip_block_comment();
  void skip_line_comment();
  void skip_string();
  void skip_line();

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  std::uint32_t line_ = 1;
  Place continued_comment_;
  Place unclosed_comment_;
  bool line_is_blank_ = true;
  bool comments_continue_ = true;
};

/// A token's text without its line continuations.
[[nodiscard]] std::string spliced(std::string_view text);

}  // namespace kiln::glsl
