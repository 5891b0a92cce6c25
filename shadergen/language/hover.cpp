#include <fmt/core.h>

#include "shadergen/language/block_layouts.hpp"
#include "shadergen/language/descriptions.hpp"
#include "shadergen/language/meanings.hpp"

namespace kiln::language {
namespace {

constexpr std::size_t most_overloads_shown = 12;
constexpr std::size_t most_expansion_bytes = 2000;

/// From the macro's name to the end of its arguments. Empty if it needs arguments, and has none.
std::string_view call_of_macro(std::string_view rest_of_file, const Symbol& macro) {
  glsl::Lexer lexer = glsl::Lexer::within_line(rest_of_file);
  const Token name = lexer.next();
  if (!macro.has_body) return name.text;
  std::size_t open = 0;
  for (Token token = lexer.next(); token && (open != 0 || token.is('(')); token = lexer.next()) {
    if (token.is('(')) ++open;
    if (token.is(')') && --open == 0) return {name.text.begin(), token.text.end()};
  }
  return {};
}

std::string expansion_of(const Analysis& analysis, std::string_view name, const Symbol& macro) {
  const std::vector<MacroMention>& mentions = analysis.directives.mentions;
  const auto mention =
      std::ranges::find(mentions, name.data(), [](const MacroMention& one) { return one.text.data(); });
  const std::uint32_t file = analysis.spelling_of(name)->file;
  const std::string_view text = analysis.file(file).text;
  const std::string_view call = call_of_macro({name.begin(), text.end()}, macro);
  const bool is_definition = name.data() == macro.name.data();
  if (call.empty() || (is_definition && macro.has_body)) return {};

  const std::size_t checkpoints =
      mention != mentions.end() ? mention->checkpoint + (is_definition ? 1 : 0) : never;
  const std::unique_ptr<const Analysis> excerpt =
      analyse_excerpt(analysis, {.file = file, .checkpoints = checkpoints}, call);
  TokenSpan tokens = excerpt->stream.tokens;
  if (!tokens.empty() && tokens[0].kind == Token::Kind::directive) tokens = tokens.subspan(1);
  return spell(tokens, most_expansion_bytes);
}

void describe_macro(const NameAtPosition& name, const Symbol& macro, Hover& hover) {
  if (macro.definition.empty()) {
    hover.declaration = macro.name;
    if (!macro.name.starts_with("GL_")) hover.comment = "Not defined here.";
    return;
  }
  hover.expansion = expansion_of(*name.analysis, name.text, macro);
  if (hover.declaration.ends_with(fmt::format("{} {}", macro.name, hover.expansion))) hover.expansion.clear();
}

std::string declarations_of_overloads(const Symbol& function, const Analysis& analysis) {
  const Symbol* newest =
      function.is_built_in ? &function : find_visible(analysis.bindings.globals, function.name);
  const std::vector<const Symbol*> overloads =
      overloads_to_show(newest != nullptr ? *newest : function, analysis);
  std::string text = declaration_of(function);
  std::size_t shown = 1;
  for (const Symbol* other : overloads) {
    if (other->identity() == function.identity()) continue;
    if (shown == most_overloads_shown)
      return text + fmt::format("\n// and {} more", overloads.size() - shown);
    text += '\n' + declaration_of(*other);
    ++shown;
  }
  return text;
}

/// A function's comment may be on its prototype or on its definition.
std::string any_comment_of(const Symbol& symbol, const Analysis& analysis) {
  std::string comment = comment_of(symbol, analysis);
  if (symbol.kind != SymbolKind::function) return comment;
  for (const Symbol* other : symbols_named(analysis, symbol.name)) {
    if (comment.empty() && other->identity() == symbol.identity()) comment = comment_of(*other, analysis);
  }
  return comment;
}

}  // namespace

std::optional<Hover> hover(const Analysis& analysis, const Position& position) {
  const NameAtPosition name = name_at(analysis, position);
  if (name.meanings.empty()) return std::nullopt;
  const Symbol& symbol = *name.meanings[0].symbol;
  Hover found{.range = range_of(*name.analysis->spelling_of(name.text)),
              .declaration = declaration_of(symbol),
              .comment = any_comment_of(symbol, *name.analysis),
              .layouts = describe_layouts(*name.analysis, symbol)};
  if (symbol.kind == SymbolKind::macro) describe_macro(name, symbol, found);
  if (symbol.kind == SymbolKind::function && name.meanings[0].role == Meaning::Role::guess)
    found.declaration = declarations_of_overloads(symbol, *name.analysis);
  return found;
}

}  // namespace kiln::language
