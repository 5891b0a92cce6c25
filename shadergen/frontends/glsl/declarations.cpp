#include "shadergen/frontends/glsl/declarations.hpp"

#include <optional>

namespace kiln::glsl {
namespace {

/// The index of the bracket that closes the one at `at`, or the size.
std::size_t closing_bracket(std::span<const Token> tokens, std::size_t at) {
  for (std::size_t open = 0; at < tokens.size(); ++at) {
    if (tokens[at].opens()) ++open;
    if (tokens[at].closes() && --open == 0) break;
  }
  return at;
}

std::optional<Declaration> first_declaration(std::span<const Token> tokens) {
  using Kind = Declaration::Kind;
  if (tokens[0].kind == Token::Kind::directive) return Declaration{Kind::directive, tokens.first(1)};
  // The word before the last parentheses, as long as only attributes have followed them.
  std::string_view name;
  bool has_initializer = false;
  bool has_members = false;
  for (std::size_t at = 0; at < tokens.size() && !tokens[at].closes(); ++at) {
    const Token& token = tokens[at];
    const std::size_t end = token.opens() ? closing_bracket(tokens, at) : at;
    if (end == tokens.size()) break;
    if (token.is(';') || (token.is('{') && !name.empty())) {
      if (name.empty()) return Declaration{Kind::other, tokens.first(end + 1)};
      if (has_members) break;
      return Declaration{token.is(';') ? Kind::prototype : Kind::function, tokens.first(end + 1), name, at};
    }
    has_initializer |= token.is('=');
    has_members |= token.is('{');
    if (token.is('(') && at > 1 && tokens[at - 1].is_word() && tokens[at - 1].text != "layout" &&
        !has_initializer) {
      name = tokens[at - 1].text;
    } else if (!token.is('[')) {
      name = {};
    }
    at = end;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Declaration> split_declarations(std::span<const Token> tokens) {
  std::vector<Declaration> declarations = leading_declarations(tokens);
  if (!declarations.empty() && &declarations.back().tokens.back() != &tokens.back()) declarations.clear();
  return declarations;
}

std::vector<Declaration> leading_declarations(std::span<const Token> tokens) {
  std::vector<Declaration> declarations;
  while (!tokens.empty()) {
    const std::optional<Declaration> next = first_declaration(tokens);
    if (!next) break;
    declarations.push_back(*next);
    tokens = tokens.subspan(next->tokens.size());
  }
  return declarations;
}

std::vector<std::string_view> declared_names(const Declaration& declaration) {
  const std::span<const Token> tokens = declaration.tokens;
  std::vector<std::string_view> names;
  bool in_initializer = false;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const Token& next = tokens[at + 1];
    if (token.is('(') || token.is('[') || (token.is('{') && in_initializer)) {
      at = closing_bracket(tokens, at);
    } else if (token.is('=') || token.is(',') || token.is(';')) {
      in_initializer = token.is('=');
    } else if (token.is_word() && !in_initializer && !next.is_word() && !next.is('(')) {
      names.push_back(token.text);
    }
  }
  return names;
}

}  // namespace kiln::glsl
