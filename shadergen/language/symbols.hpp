// What a shader declares, and what each name in it means.
#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <unordered_map>

#include "shadergen/frontends/glsl/lexer.hpp"
#include "shadergen/language/language.hpp"
#include "shadergen/language/types.hpp"

namespace kiln::language {

using glsl::Token;
using TokenSpan = std::span<const Token>;
using SymbolsByName = std::unordered_map<std::string_view, const Symbol*>;

inline constexpr std::size_t never = std::numeric_limits<std::size_t>::max();

/// One declaration, or one #define.
struct Symbol {
  /// It views the text that spells it. Empty for a struct or a parameter that has none.
  std::string_view name;
  SymbolKind kind = SymbolKind::variable;
  /// Of a function, its result.
  Type type;

  /// A macro has none of these.
  TokenSpan qualifiers;
  TokenSpan type_name;
  /// The name, with its dimensions and initializer, or with its parameters.
  TokenSpan declarator;
  /// From the first qualifier to the end of the declarator or the body.
  TokenSpan whole;
  /// A macro's whole #define. Empty for a name that is only tested, as by #ifdef.
  std::string_view definition;

  /// Where it may be used: indices of tokens, or for a macro, of checkpoints.
  std::size_t visible_from = 0;
  std::size_t visible_until = never;
  /// Two names clash if this is the same. It is 0 for a global.
  std::size_t scope = 0;

  /// The previous declaration of the name in its scope, such as another overload.
  const Symbol* earlier = nullptr;
  /// The first declaration of the same thing, such as a function's prototype. Null if this is the first.
  const Symbol* redeclares = nullptr;
  /// The struct, block, function or macro of which it is a part.
  const Symbol* owner = nullptr;
  /// Members or parameters, in order.
  std::vector<const Symbol*> parts;
  SymbolsByName members;

  bool is_built_in = false;
  /// A function's body, a struct's members, or a macro's parameter list.
  bool has_body = false;

  /// The same for every declaration of one thing.
  [[nodiscard]] const Symbol* identity() const { return redeclares != nullptr ? redeclares : this; }
  [[nodiscard]] bool is_type() const { return kind == SymbolKind::structure || kind == SymbolKind::block; }
  [[nodiscard]] bool is_visible_at(std::size_t index) const {
    return visible_from < index && index <= visible_until;
  }
  [[nodiscard]] bool has_qualifier(std::string_view word) const {
    // No real list is longer, and each use of the symbol may ask.
    const TokenSpan searched = qualifiers.first(std::min<std::size_t>(qualifiers.size(), 256));
    return std::ranges::find(searched, word, &Token::text) != searched.end();
  }
};

struct Meaning {
  /// `none` is for all that is no name: an operator, a keyword, a swizzle, a layout qualifier. A `guess` is a
  /// call that another overload may suit as well.
  enum class Role : std::uint8_t { none, unknown, use, guess, declaration };

  const Symbol* symbol = nullptr;
  Role role = Role::none;
};

/// The newest declaration of the name that is visible at the index, or null.
[[nodiscard]] inline const Symbol* find_visible(const SymbolsByName& symbols, std::string_view name,
                                                std::size_t index = never) {
  const auto found = symbols.find(name);
  const Symbol* symbol = found != symbols.end() ? found->second : nullptr;
  while (symbol != nullptr && symbol->visible_from >= index) symbol = symbol->earlier;
  return symbol != nullptr && symbol->is_visible_at(index) ? symbol : nullptr;
}

}  // namespace kiln::language
