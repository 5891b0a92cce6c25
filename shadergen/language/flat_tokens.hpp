#pragma once

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::language {

/// As `Lexer::next`, but a directive comes as its '#' and its other tokens. Their places mean nothing.
inline glsl::Token next_flat_token(glsl::Lexer& lexer) {
  const glsl::Token token = lexer.next();
  if (token.kind != glsl::Token::Kind::directive) return token;
  lexer = glsl::Lexer::within_line({token.text.begin(), lexer.rest().end()});
  return lexer.next();
}

}  // namespace kiln::language
