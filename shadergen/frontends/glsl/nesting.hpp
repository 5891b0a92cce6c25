// The brackets and statements of tokens that need not be valid GLSL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
  [[nodiscard]] bool contains(std::size_t at) const { return at >= begin && at < end; }
};

/// It views the tokens. Where there is no such token, an answer is `size()`.
class Nesting {
 public:
  explicit Nesting(std::span<const Token> tokens);

  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  /// Before the first and after the last, there is a token of Kind::end.
  [[nodiscard]] const Token& operator[](std::size_t at) const { return at < size() ? tokens_[at] : end_; }
  [[nodiscard]] std::span<const Token> operator[](TokenRange range) const;

  /// The bracket that closes or opens this one.
  [[nodiscard]] std::size_t partner(std::size_t at) const { return links(at).partner; }
  /// The innermost bracket that is open just before this token, or at the end.
  [[nodiscard]] std::size_t enclosing(std::size_t at) const { return links(at).enclosing; }
  /// Whether it is a brace of a list such as `= {1, 2}`.
  [[nodiscard]] bool is_initializer(std::size_t at) const { return links(at).is_initializer; }
  /// Whether it is a brace of the members of a struct or a block.
  [[nodiscard]] bool is_aggregate(std::size_t at) const;
  [[nodiscard]] bool starts_statement(std::size_t at) const { return at == 0 || ends_statement(at - 1); }

  /// From the semicolon or brace before the token to the one after it, without either.
  [[nodiscard]] TokenRange statement_around(std::size_t at) const;
  /// The token after this one, or after the bracket that closes it.
  [[nodiscard]] std::size_t after(std::size_t at) const;
  /// Up to the next comma, semicolon or closing bracket of its own level.
  [[nodiscard]] TokenRange expression_from(std::size_t begin) const;
  /// The name or the bracket that ends before `end`, with its calls, indices and members.
  [[nodiscard]] TokenRange operand_before(std::size_t end) const;
  /// What stands between the commas of a bracket.
  [[nodiscard]] std::vector<TokenRange> items_in(std::size_t open) const;

 private:
  struct Links {
    std::uint32_t partner;
    std::uint32_t enclosing;
    bool is_initializer = false;
  };

  [[nodiscard]] const Links& links(std::size_t at) const { return at < size() ? links_[at] : links_.back(); }
  [[nodiscard]] bool ends_statement(std::size_t at) const;

  std::span<const Token> tokens_;
  /// One for each token, and one for the end.
  std::vector<Links> links_;
  Token end_;
};

/// Whether the word starts or continues a statement, as `if`, `else` and `return` do.
[[nodiscard]] bool is_statement_keyword(std::string_view word);

}  // namespace kiln::glsl
