#include "shadergen/frontends/glsl/hazards.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/source_refusal.hpp"

namespace kiln::glsl {
namespace {

/// GL_EXT_null_initializer leaves a constant no value, and glslang crashes when it folds one.
void check_constants(std::span<const Token> tokens) {
  // The parentheses that are open since `const`. One too many closed ends a parameter.
  int open = -1;
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.text == "const") open = 0;
    if (open < 0) continue;
    open += token.is('(') ? 1 : token.is(')') ? -1 : 0;
    if (token.is(';')) open = -1;
    if (token.is('=') && tokens[at + 1].is('{') && tokens[at + 2].is('}'))
      refuse_source("glslang cannot use a constant that is {}; write its zeros, or drop const", token.place);
  }
}

bool is_atomic_function(std::string_view word) {
  constexpr std::string_view prefix = "atomic";
  constexpr std::array<std::string_view, 10> operations{"Add", "Min",      "Max",      "And",  "Or",
                                                        "Xor", "Exchange", "CompSwap", "Load", "Store"};
  return word.starts_with(prefix) && std::ranges::count(operations, word.substr(prefix.size())) != 0;
}

/// Whether the first argument has an operator outside its indices and calls. `call` starts at the
/// parenthesis.
bool starts_with_computed_value(std::span<const Token> call, bool has_references) {
  std::size_t groups = 0;
  std::size_t hidden = 0;
  for (std::size_t at = 1; at < call.size(); ++at) {
    const Token& token = call[at];
    if (hidden > 0) {
      hidden += token.opens() ? 1 : token.closes() ? -1 : 0;
    } else if (token.opens()) {
      // Arithmetic on a buffer reference gives memory again, as in `(list + 1).count`.
      const bool is_group = token.is('(') && call[at - 1].is('(') && !has_references;
      ++(is_group ? groups : hidden);
    } else if (token.closes() || token.is(',')) {
      if (groups == 0) return false;
      if (token.is(',')) return true;
      --groups;
    } else if (token.kind == Token::Kind::symbol && !token.is('.')) {
      return true;
    }
  }
  return false;
}

/// glslang 12 looks for the variable behind an atomic's first argument, and assumes that there is one.
void check_atomics(std::span<const Token> tokens) {
  bool has_references = false;
  std::set<std::string_view> overloaded;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const Token& name = tokens[at];
    has_references |= name.text == "buffer_reference";
    if (!is_atomic_function(name.text) || !tokens[at + 1].is('(')) continue;
    const Token& before = tokens[at - 1];
    if (before.is_word() && before.text != "return" && before.text != "else" && before.text != "do")
      overloaded.insert(name.text);
    if (!overloaded.contains(name.text) &&
        starts_with_computed_value(tokens.subspan(at + 1), has_references)) {
      refuse_source(fmt::format("the first argument of '{}' must be a buffer's or a shared variable, not a "
                                "computed value",
                                name.text),
                    name.place);
    }
  }
}

}  // namespace

void check_hazards(std::span<const Token> tokens) {
  check_constants(tokens);
  check_atomics(tokens);
}

}  // namespace kiln::glsl
