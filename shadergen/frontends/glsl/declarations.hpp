// Splits a preprocessed shader into its top-level declarations, without parsing what is inside them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

struct Declaration {
  /// `other` is of variables, types, blocks or defaults.
  enum class Kind : std::uint8_t { function, prototype, directive, other };

  Kind kind = Kind::other;
  std::span<const Token> tokens;
  /// Of a function or a prototype: its name, and how many tokens come before its body or its semicolon.
  std::string_view name;
  std::size_t head_size = 0;
};

/// They cover the tokens. There are none if the brackets do not balance, if the last one has no end, or if a
/// function defines a struct as its result.
[[nodiscard]] std::vector<Declaration> split_declarations(std::span<const Token> tokens);

/// The same, as far as they go before any such fault.
[[nodiscard]] std::vector<Declaration> leading_declarations(std::span<const Token> tokens);

/// Every name that a declaration of Kind::other declares, members included. It may list other words too.
[[nodiscard]] std::vector<std::string_view> declared_names(const Declaration& declaration);

}  // namespace kiln::glsl
