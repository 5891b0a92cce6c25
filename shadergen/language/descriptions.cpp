#include "shadergen/language/descriptions.hpp"

#include <fmt/core.h>

#include "shadergen/language/built_in_docs.hpp"
#include "shadergen/language/built_in_scope.hpp"

namespace kiln::language {
namespace {

constexpr std::size_t most_members_shown = 24;
constexpr std::size_t most_comment_lines = 40;
/// A minified shader is one line.
constexpr std::size_t most_line_bytes = 1000;

bool wants_space(const Token& before, const Token& after) {
  if (before.touches(after) || after.is(',') || after.is(';') || after.is(')') || after.is(']') ||
      after.is('.'))
    return false;
  return !before.is('(') && !before.is('[') && !before.is('.');
}

std::string joined(std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() || part.empty() ? "" : " ") + part;
  return text;
}

std::string plain_declaration(const Symbol& symbol) {
  return joined({spell(symbol.qualifiers), spell(symbol.type_name), spell(symbol.declarator)});
}

std::string aggregate_declaration(const Symbol& symbol) {
  std::string text = joined({symbol.kind == SymbolKind::block ? spell(symbol.qualifiers) : "struct",
                             std::string(symbol.name), "{\n"});
  const std::size_t shown = std::min(symbol.parts.size(), most_members_shown);
  for (const Symbol* member : std::span(symbol.parts).first(shown))
    text += fmt::format("  {};\n", plain_declaration(*member));
  if (shown < symbol.parts.size()) text += fmt::format("  // and {} more\n", symbol.parts.size() - shown);
  return text + '}';
}

/// A #define on one line, without its comments.
std::string spell_directive(std::string_view text, std::size_t most) {
  glsl::Tokens tokens;
  glsl::Lexer lexer = glsl::Lexer::within_line(text);
  for (Token token = lexer.next(); token && tokens.size() <= most; token = lexer.next())
    tokens.push_back(token);
  return spell(tokens, most);
}

void append_comment(std::string_view comment, std::string& prose) {
  while (!comment.empty()) {
    std::string_view line = trimmed(take_line(comment));
    if (line.ends_with("*/")) line.remove_suffix(2);
    line.remove_prefix(std::min(line.find_first_not_of("/*!<"), line.size()));
    line = trimmed(line);
    // A rule of dashes says nothing.
    if (line.find_first_not_of("-=*/_# ") != std::string_view::npos)
      prose.append(prose.empty() ? "" : "\n") += line;
  }
}

std::size_t start_of_line(std::string_view text, std::size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

/// The comments that have lines of their own, with no blank line between them and the line at `end`.
std::string_view comments_above(std::string_view text, std::size_t end) {
  std::size_t begin = end;
  for (std::size_t count = 0; begin != 0 && count < most_comment_lines; ++count) {
    std::size_t start = start_of_line(text, begin - 1);
    const std::string_view line = trimmed(text.substr(start, begin - 1 - start));
    if (!line.starts_with("//")) {
      const std::size_t opening = line.ends_with("*/") ? text.rfind("/*", begin - 1) : std::string_view::npos;
      if (opening == std::string_view::npos) break;
      start = start_of_line(text, opening);
      if (!trimmed(text.substr(start, opening - start)).empty()) break;
    }
    begin = start;
  }
  return text.substr(begin, end - begin);
}

/// What follows the last token of the line.
std::string_view comment_after(std::string_view line) {
  glsl::Lexer lexer = glsl::Lexer::within_line(line);
  while (lexer.next()) line = lexer.rest();
  return trimmed(line).starts_with('/') ? line : "";
}

bool is_of_core_types(const Symbol& function) {
  const auto is_core = [](const Symbol* symbol) {
    const std::string_view opaque = symbol->type.opaque;
    return is_core_scalar(symbol->type.scalar) && !opaque.starts_with("f16") &&
           opaque.find("64") == opaque.npos;
  };
  return is_core(&function) && std::ranges::all_of(function.parts, is_core);
}

}  // namespace

std::string spell(TokenSpan tokens, std::size_t most) {
  std::string text;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (index != 0 && wants_space(tokens[index - 1], tokens[index])) text += ' ';
    if (text.size() + tokens[index].text.size() > most) return text + "...";
    text += tokens[index].text;
  }
  return text;
}

Signature signature_of(const Symbol& symbol) {
  Signature signature{joined({spell(symbol.type_name), std::string(symbol.name)}) + '('};
  for (const Symbol* part : symbol.parts) {
    if (!signature.parameters.empty()) signature.label += ", ";
    const std::size_t begin = signature.label.size();
    signature.label += symbol.kind == SymbolKind::macro ? std::string(part->name) : plain_declaration(*part);
    signature.parameters.push_back({begin, signature.label.size()});
  }
  signature.label += ')';
  return signature;
}

std::string declaration_of(const Symbol& symbol) {
  if (symbol.kind == SymbolKind::macro) return spell_directive(symbol.definition, 2000);
  if (symbol.kind == SymbolKind::function) return signature_of(symbol).label;
  if (symbol.is_type()) return aggregate_declaration(symbol);
  return symbol.whole.empty() ? std::string(symbol.name) : plain_declaration(symbol);
}

std::string detail_of(const Symbol& symbol) {
  if (symbol.kind == SymbolKind::macro) return spell_directive(symbol.definition, 80);
  if (symbol.kind == SymbolKind::function) return signature_of(symbol).label;
  if (symbol.is_type()) return symbol.kind == SymbolKind::block ? spell(symbol.qualifiers) : "struct";
  const TokenSpan rest = symbol.declarator.subspan(symbol.declarator.empty() || symbol.name.empty() ? 0 : 1);
  return spell(symbol.type_name) + spell({rest.begin(), std::ranges::find(rest, "=", &Token::text)});
}

std::string comment_of(const Symbol& symbol, const Analysis& analysis) {
  if (symbol.is_built_in) return std::string(doc_of_built_in(symbol.name).summary);
  const std::optional<glsl::Spelling> name = analysis.spelling_of(symbol.name);
  if (!name || (symbol.kind == SymbolKind::macro && symbol.definition.empty())) return {};
  const std::string_view text = analysis.file(name->file).text;
  const auto name_offset = static_cast<std::size_t>(symbol.name.data() - text.data());
  std::size_t start = name_offset;
  if (!symbol.whole.empty() && !symbol.whole[0].is_from_macro && is_within(symbol.whole[0].text, text))
    start = std::min(start, static_cast<std::size_t>(symbol.whole[0].text.data() - text.data()));
  const std::size_t line = start_of_line(text, start);
  // On its owner's line, the comments are the owner's.
  if (symbol.owner != nullptr && is_within(symbol.owner->name, text.substr(line, name_offset - line)))
    return {};

  std::string prose;
  append_comment(comments_above(text, line), prose);
  std::string_view rest = text.substr(name_offset, most_line_bytes);
  append_comment(comment_after(take_line(rest)), prose);
  return prose;
}

bool has_sized_types(const Analysis& analysis) {
  return std::ranges::any_of(analysis.directives.extensions, [](std::string_view extension) {
    return std::ranges::any_of(
        std::array{"arithmetic_types", "bit_storage", "int16", "int64", "half_float"},
        [&](const char* part) { return extension.find(part) != std::string_view::npos; });
  });
}

std::vector<const Symbol*> overloads_to_show(const Symbol& newest, const Analysis& analysis) {
  std::vector<const Symbol*> functions =
      list_overloads({newest.is_built_in ? nullptr : &newest, analysis.built_ins->find(newest.name)});
  const auto is_out_of_reach = [](const Symbol* function) {
    return function->is_built_in && !is_of_core_types(*function);
  };
  if (!has_sized_types(analysis) && !std::ranges::all_of(functions, is_out_of_reach))
    std::erase_if(functions, is_out_of_reach);
  return functions;
}

}  // namespace kiln::language
