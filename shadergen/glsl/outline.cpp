#include "shadergen/glsl/outline.hpp"

#include <algorithm>
#include <vector>

#include "shadergen/glsl/lexer.hpp"

namespace kiln::glsl {
namespace {

/// Estimates how deep the syntax tree is at each symbol.
class DepthGauge {
 public:
  /// False once a limit is passed.
  bool admits(const Token& token) {
    if (token.kind != Token::Kind::symbol) return true;
    const char symbol = token.text[0];
    const bool in_list = !open_.empty() && open_.back().is_list;
    if (symbol == '(' || symbol == '[' || symbol == '{') {
      const bool is_list = symbol != '{' || in_list || previous_ == '=';
      open_.push_back({is_list ? operators_ : 0, is_list});
      operators_ = open_.back().operators;
    } else if ((symbol == ')' || symbol == ']' || symbol == '}') && !open_.empty()) {
      operators_ = open_.back().operators;
      open_.pop_back();
    } else if (symbol == ';' || (symbol == ',' && in_list)) {
      operators_ = open_.empty() ? 0 : open_.back().operators;
    } else if (symbol != '.') {
      ++operators_;
    }
    previous_ = symbol;
    return open_.size() <= max_bracket_depth && operators_ <= max_chained_operators;
  }

 private:
  struct Bracket {
    std::size_t operators;
    /// Arguments or initializers, which are siblings however many they are.
    bool is_list;
  };

  std::vector<Bracket> open_;
  std::size_t operators_ = 0;
  char previous_ = 0;
};

bool is_too_deep(std::string_view directive) {
  if (directive.size() <= max_bracket_depth) return false;
  DepthGauge gauge;
  Lexer lexer(directive.substr(1));
  while (const Token token = lexer.next()) {
    if (!gauge.admits(token)) return true;
  }
  return false;
}

void outline_directive(std::string_view text, std::string_view directive, int& open_conditions,
                       Outline& outline) {
  const auto record = [&](Directive& first) {
    if (first) return false;
    first = {.offset = static_cast<std::size_t>(directive.data() - text.data()),
             .size = directive.size(),
             .line = line_of(text, directive),
             .conditional = open_conditions > 0};
    return true;
  };
  Lexer lexer(directive.substr(1));
  const std::string_view name = lexer.next().text;
  if (name.starts_with("if")) {
    ++open_conditions;
  } else if (name == "endif") {
    --open_conditions;
  } else if (name == "include") {
    outline.has_includes = true;
  } else if (name == "version") {
    record(outline.version);
  } else if (name == "define") {
    while (const Token token = lexer.next()) outline.has_main_image |= token.text == "mainImage";
  } else if (name == "pragma") {
    const std::string_view pragma = lexer.next().text;
    if (pragma == "once") record(outline.pragma_once);
    if (pragma == "shader_stage" && record(outline.pragma_stage) && lexer.next().is('(')) {
      outline.stage_name = lexer.next().text;
    }
  }
}

}  // namespace

Outline outline_of(std::string_view text) {
  Outline outline;
  int open_conditions = 0;
  std::string_view previous;
  DepthGauge gauge;
  Lexer lexer(text);
  while (const Token token = lexer.next()) {
    outline.is_blank = false;
    const bool is_directive = token.kind == Token::Kind::directive;
    if (is_directive ? is_too_deep(token.text) : !gauge.admits(token)) {
      outline.too_deep_line = line_of(text, token.text);
      break;
    }
    if (is_directive) outline_directive(text, token.text, open_conditions, outline);
    outline.has_main |= token.text == "main" && previous == "void";
    outline.has_main_image |= token.text == "mainImage" || token.text == "mainCubemap";
    previous = token.text;
  }
  return outline;
}

void replace_directive(std::string& text, const Directive& directive, std::string replacement) {
  const std::string_view old = std::string_view(text).substr(directive.offset, directive.size);
  replacement.append(static_cast<std::size_t>(std::ranges::count(old, '\n')), '\n');
  text.replace(directive.offset, directive.size, replacement);
}

}  // namespace kiln::glsl
