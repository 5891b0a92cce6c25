#include "shadergen/frontends/glsl/printer.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace kiln::glsl {
namespace {

/// Tokens that touched in the source were read apart there, and so will be again.
void print_token(const Token* previous, const Token& token, std::string& text) {
  if (previous != nullptr && !previous->touches(token)) text += ' ';
  text += token.text;
}

/// On one line, and without comments.
void print_directive(const Token& directive, std::string& text) {
  const std::string line = spliced(directive.text);
  Lexer lexer = Lexer::within_line(line);
  Token previous;
  while (const Token token = lexer.next()) {
    if (!token.is('\\')) print_token(previous ? &previous : nullptr, token, text);
    previous = token;
  }
}

/// Such as `1f`, or `1ul` without its extension, which glslang takes only inside an #if.
bool needs_condition(const Token& token) {
  if (!token.is_conditional || token.kind != Token::Kind::number) return false;
  const bool is_whole_float = (token.text.ends_with('f') || token.text.ends_with('F')) &&
                              token.text.find_first_of(".eExX") == std::string_view::npos;
  return is_whole_float || token.text.find_first_of("lLhHsS") != std::string_view::npos;
}

bool shares_line(const Token& first, const Token& token) {
  return token.place.line == first.place.line && token.place.section == first.place.section &&
         token.kind != Token::Kind::directive;
}

/// Removes the tokens of the first line from `tokens`. A directive is a line by itself.
std::span<const Token> take_token_line(std::span<const Token>& tokens,
                                       LineBreaks breaks = LineBreaks::as_written) {
  std::size_t size = 1;
  if (tokens[0].kind != Token::Kind::directive && breaks == LineBreaks::as_written) {
    while (size < tokens.size() && shares_line(tokens[0], tokens[size])) ++size;
  }
  return std::exchange(tokens, tokens.subspan(size)).first(size);
}

void print_line(std::span<const Token> line, std::string& text) {
  if (line[0].kind == Token::Kind::directive) {
    print_directive(line[0], text);
  } else {
    for (const Token& token : line) print_token(&token == line.data() ? nullptr : &token - 1, token, text);
  }
  text += '\n';
}

std::string quotable(std::string name) {
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; }, '?');
  return name;
}

}  // namespace

bool concerns_glslang(const Token& directive) {
  Lexer lexer(directive.text.substr(1));
  if (lexer.next().text != "pragma") return true;
  const std::string_view subject = lexer.next().text;
  if (subject == "STDGL") {
    // glslang knows only `invariant(all)`, and release 12 reads past the end of one that is cut short.
    return lexer.next().text == "invariant" && lexer.next() && lexer.next();
  }
  // glslc's, and RetroArch's.
  constexpr std::array<std::string_view, 5> foreign{"shader_stage", "parameter", "stage", "name", "format"};
  return std::ranges::count(foreign, subject) == 0;
}

GlslangText print_for_glslang(std::span<const Token> tokens, LineBreaks breaks) {
  GlslangText printed;
  printed.text.reserve(tokens.size() * 6);
  const auto print_own = [&](std::string_view directive) {
    printed.text += directive;
    printed.lines.emplace_back();
  };
  while (!tokens.empty()) {
    const std::span<const Token> line = take_token_line(tokens, breaks);
    if (line[0].kind == Token::Kind::directive && !concerns_glslang(line[0])) continue;
    const bool is_conditional = std::ranges::any_of(line, needs_condition);
    if (is_conditional) print_own("#if 1\n");
    print_line(line, printed.text);
    printed.lines.push_back(line);
    if (is_conditional) print_own("#endif\n");
  }
  return printed;
}

std::string print_with_lines(const TokenStream& stream) {
  // A longer gap gets a #line.
  constexpr std::uint32_t most_blank_lines = 8;
  std::string text;
  std::span<const Token> tokens = stream.tokens;
  bool numbers_own_line = false;
  if (!tokens.empty() && tokens[0].kind == Token::Kind::directive) {
    Lexer lexer(tokens[0].text.substr(1));
    if (lexer.next().text == "version") {
      const std::string_view number = lexer.next().text;
      numbers_own_line = number == "140" || number == "150";
      print_line(take_token_line(tokens), text);
    }
  }
  // These two lines are also how OutputGuard knows the text for an earlier output.
  text += fmt::format("#extension GL_GOOGLE_include_directive : enable\n#line 1 \"{}\"\n",
                      quotable(stream.file_name({})));
  std::optional<std::uint32_t> section;
  std::uint32_t next_number = 0;
  while (!tokens.empty()) {
    const std::span<const Token> line = take_token_line(tokens);
    const Place place = line[0].place;
    const std::uint32_t number = stream.line_number(place);
    if (section == place.section && number >= next_number && number - next_number <= most_blank_lines) {
      text.append(number - next_number, '\n');
    } else {
      text += fmt::format("#line {}", numbers_own_line && number != 0 ? number - 1 : number);
      text += section == place.section ? "\n" : fmt::format(" \"{}\"\n", quotable(stream.file_name(place)));
    }
    constexpr std::uint32_t deepest_indent = 80;
    if (line[0].kind != Token::Kind::directive)
      text.append(std::clamp(place.column, 1U, deepest_indent) - 1, ' ');
    print_line(line, text);
    section = place.section;
    next_number = number + 1;
  }
  return text;
}

}  // namespace kiln::glsl
