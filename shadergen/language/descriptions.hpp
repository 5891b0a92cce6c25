// Symbols as text for people.
#pragma once

#include "shadergen/language/analysis.hpp"
#include "shadergen/language/overloads.hpp"

namespace kiln::language {

/// On one line, spaced as the source is. Beyond `most` bytes it ends in "...".
[[nodiscard]] std::string spell(TokenSpan tokens, std::size_t most = 400);

/// Of a function, of a macro with parameters, or of a struct's constructor. It has no comment.
[[nodiscard]] Signature signature_of(const Symbol& symbol);

/// GLSL, without a function's body.
[[nodiscard]] std::string declaration_of(const Symbol& symbol);

/// One short line: a variable's type, a function's signature, or what a macro stands for.
[[nodiscard]] std::string detail_of(const Symbol& symbol);

/// What stands right above the declaration and at the end of its line, without slashes and stars. Empty if
/// the declaration is in no file of the analysis.
[[nodiscard]] std::string comment_of(const Symbol& symbol, const Analysis& analysis);

/// Whether the shader enables types such as float16_t and uint64_t.
[[nodiscard]] bool has_sized_types(const Analysis& analysis);

/// The overloads of a function, less the built-in ones whose types the shader cannot name.
[[nodiscard]] std::vector<const Symbol*> overloads_to_show(const Symbol& newest, const Analysis& analysis);

}  // namespace kiln::language
