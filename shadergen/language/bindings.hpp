// Binds each name in preprocessed tokens to its declaration, by GLSL's scopes, types and overloads. It takes
// any tokens, in linear time, and finds no fault: what makes no sense is passed over.
#pragma once

#include <deque>

#include "shadergen/language/symbols.hpp"

namespace kiln::language {

class BuiltInScope;

/// A word to put last among the tokens, to learn what could stand in its place.
inline constexpr std::string_view cursor_word = "kiln__cursor";

struct OpenCall {
  std::string_view name;
  /// Null if the name is not declared, though it may be a macro's.
  const Symbol* callee = nullptr;
  /// Those that are complete.
  std::vector<Type> arguments;
};

/// What the binder knew when it came to `cursor_word`.
struct CursorContext {
  enum class Expects : std::uint8_t { anything, member, layout_qualifier, new_name };

  Expects expects = Expects::anything;
  /// Of what stands before the dot.
  Type object;
  /// The innermost last.
  std::vector<const Symbol*> locals;
  std::vector<OpenCall> calls;
};

struct Bindings {
  std::deque<Symbol> symbols;
  /// One for each token.
  std::vector<Meaning> meanings;
  SymbolsByName globals;
  /// The indices of the tokens that follow a complete global declaration, in order, and 0.
  std::vector<std::size_t> boundaries;
  /// Such as `layout(std430) uniform`, with no name after it.
  std::vector<TokenSpan> defaults;
  CursorContext cursor;
};

/// What is declared before the tokens.
struct Surroundings {
  const BuiltInScope* built_ins = nullptr;
  /// Its globals count as far as this token.
  const Bindings* earlier = nullptr;
  std::size_t earlier_tokens = 0;
};

/// The result points into the tokens and the surroundings.
[[nodiscard]] Bindings bind_names(TokenSpan tokens, const Surroundings& surroundings);

}  // namespace kiln::language
