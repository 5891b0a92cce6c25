#include "shadergen/frontends/glsl/outline.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {
namespace {

void outline_directive(std::string_view text, const Token& directive, int& open_conditions,
                       Outline& outline) {
  const auto record = [&](Directive& first) {
    if (first) return false;
    first = {.offset = static_cast<std::size_t>(directive.text.data() - text.data()),
             .size = directive.text.size(),
             .line = directive.place.line,
             .conditional = open_conditions > 0};
    return true;
  };
  Lexer lexer(directive.text.substr(1));
  const std::string_view name = lexer.next().text;
  if (name.starts_with("if")) {
    ++open_conditions;
  } else if (name == "endif") {
    --open_conditions;
  } else if (name == "include") {
    outline.has_includes = true;
  } else if (name == "version") {
    record(outline.version);
  } else if (name == "define" && directive.text.find("mainImage") != std::string_view::npos) {
    while (const Token token = lexer.next()) outline.has_main_image |= token.text == "mainImage";
  } else if (name == "pragma") {
    const std::string_view pragma = lexer.next().text;
    if (pragma == "shader_stage" && record(outline.pragma_stage) && lexer.next().is('(')) {
      outline.stage_name = lexer.next().text;
    }
  }
}

void note_entry_points(std::string_view code, Outline& outline) {
  std::string_view previous;
  Lexer lexer(code);
  while (const Token token = lexer.next()) {
    outline.has_main |= token.text == "main" && previous == "void";
    outline.has_main_image |= token.text == "mainImage" || token.text == "mainCubemap";
    previous = token.text;
  }
}

}  // namespace

Outline outline_of(std::string_view text) {
  Outline outline;
  int open_conditions = 0;
  // `void` may stand on the line before `main`.
  auto previous_line = text.begin();
  Lexer lexer(text);
  while (const Token line = lexer.next_line()) {
    outline.is_blank = false;
    if (line.kind == Token::Kind::directive) {
      outline_directive(text, line, open_conditions, outline);
    } else if (line.text.find("main") != std::string_view::npos) {
      note_entry_points({previous_line, line.text.end()}, outline);
    }
    previous_line = line.text.begin();
  }
  return outline;
}

std::vector<IncludeDirective> include_directives(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<IncludeDirective> includes;
  int depth = 0;
  Lexer lexer(text);
  while (const Token token = lexer.next_line()) {
    if (token.kind != Token::Kind::directive) continue;
    Lexer words(token.text.substr(1));
    const std::string_view keyword = words.next().text;
    if (keyword.starts_with("if")) ++depth;
    if (keyword == "endif") --depth;
    if (keyword != "include") continue;
    const std::string_view rest(words.next().text.begin(), token.text.end());
    std::string name;
    if (rest.starts_with('"') || rest.starts_with('<'))
      name = rest.substr(1, rest.find_first_of("\">", 1) - 1);
    std::ranges::replace(name, '\\', '/');
    includes.push_back({utf8_path(name), depth > 0});
  }
  return includes;
}

}  // namespace kiln::glsl
