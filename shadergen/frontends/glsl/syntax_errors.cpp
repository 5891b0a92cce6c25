#include "shadergen/frontends/glsl/syntax_errors.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/name_errors.hpp"
#include "shadergen/frontends/glsl/places.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

class SyntaxError {
 public:
  SyntaxError(FailedShader& shader, const Fault& fault)
      : shader_(shader), tokens_(shader.tokens), entry_(fault.entry), at_(fault.at) {
    // What a dialect inserts has the place of the token that follows it.
    while (tokens_[last_].kind == Token::Kind::directive ||
           (tokens_[last_] && !tokens_[last_].is_from_macro && tokens_[last_].place == found().place))
      --last_;
  }

  void report() {
    if (!tokens_[last_]) return unexpected("");
    if (is_keyword_as_name()) {
      return shader_.error(
          fmt::format("syntax error, '{}' is a keyword, and cannot be a name", shader_.name(at_)), at_);
    }
    if (const std::optional<std::size_t> header = nested_function()) {
      last_ = tokens_.statement_around(*header).begin - 1;
      return unclosed(tokens_.enclosing(*header));
    }
    if (!found() && open_ != tokens_.size() && (is_in_parentheses() || tokens_.starts_statement(at_)))
      return unclosed(open_);
    if (found().closes() && tokens_.partner(at_) == tokens_.size() && !is_in_parentheses())
      return unexpected(", which closes nothing");
    if (entry_.text.ends_with("expecting LEFT_PAREN") && !is_builtin_type(tokens_[last_].text))
      return missing("'('");
    if (entry_.text.ends_with("expecting SEMICOLON") && is_builtin_type(tokens_[last_].text))
      return missing("';'");
    if (entry_.text.ends_with("expecting COLON")) return missing("':'");
    if (entry_.text.ends_with("expecting WHILE")) return missing("'while'");
    if (ends_value()) return report_after_value();
    report_after_symbol();
  }

 private:
  [[nodiscard]] const Token& found() const { return tokens_[at_]; }
  [[nodiscard]] bool is_in_parentheses() const { return tokens_[open_].is('(') || tokens_[open_].is('['); }

  /// As the user wrote it.
  [[nodiscard]] std::string_view spelling(std::size_t at) const {
    const std::string_view written = written_at(tokens_[at].place, shader_.stream);
    return written.empty() ? shader_.name(at) : written;
  }

  void missing(std::string_view what) {
    shader_.error_after(fmt::format("syntax error, expected {} after '{}'", what, spelling(last_)), last_);
  }

  void unexpected(std::string_view detail) {
    if (!found()) return missing("more code");
    shader_.error(fmt::format("syntax error, unexpected '{}'{}", shader_.name(at_), detail), at_);
  }

  void unclosed(std::size_t open) {
    missing(tokens_[open].is('(') ? "')'" : tokens_[open].is('[') ? "']'" : "'}'");
    shader_.note(fmt::format("to match this '{}'", tokens_[open].text), open);
  }

  /// As `sample` is in `float sample = 1;`.
  [[nodiscard]] bool is_keyword_as_name() const {
    const Token& next = tokens_[at_ + 1];
    const bool is_keyword = found().is_word() && !entry_.mentions("unexpected IDENTIFIER") &&
                            !entry_.mentions("unexpected TYPE_NAME");
    return is_keyword && is_builtin_type(tokens_[last_].text) &&
           (next.is('=') || next.is(';') || next.is(',') || next.is(')') || next.is('(') || next.is('['));
  }

  /// The name of a function that is defined inside another, whose closing brace must be missing.
  [[nodiscard]] std::optional<std::size_t> nested_function() const {
    if (!found().is('{') || !tokens_[at_ - 1].is(')') || !tokens_[open_].is('{')) return std::nullopt;
    const std::size_t name = tokens_.partner(at_ - 1) - 1;
    const Token& result = tokens_[name - 1];
    const bool is_header = tokens_[name].is_word() && result.is_word() && !is_statement_keyword(result.text);
    return is_header ? std::optional(name) : std::nullopt;
  }

  [[nodiscard]] bool ends_value() const {
    const Token& last = tokens_[last_];
    if (last.is('}')) return !tokens_.starts_statement(last_ + 1);
    if (last.is(')')) {
      const std::string_view head = tokens_[tokens_.partner(last_) - 1].text;
      return head != "if" && head != "for" && head != "layout";
    }
    if (last.is_word()) return last.text != "else" && last.text != "do" && !is_builtin_type(last.text);
    return last.kind == Token::Kind::number || last.is(']') || last.text == "++" || last.text == "--";
  }

  [[nodiscard]] bool lacks_semicolon_of_for() const {
    if (tokens_[open_ - 1].text != "for") return false;
    return std::ranges::count_if(tokens_[TokenRange{open_, at_}],
                                 [](const Token& token) { return token.is(';'); }) < 2;
  }

  void report_after_value() {
    const bool starts_value = found().is_word() || found().kind == Token::Kind::number;
    const bool is_on_new_line = found().place.line != tokens_[last_].place.line;
    if (found() && !starts_value && !found().is(';') && !found().is('{') && !found().closes() &&
        !is_on_new_line)
      return unexpected("");
    if (lacks_semicolon_of_for()) return missing("';'");
    if (is_in_parentheses() || tokens_.is_initializer(open_)) {
      const bool is_list = !tokens_[open_].is('[') && !is_statement_keyword(tokens_[open_ - 1].text);
      const bool is_closed = tokens_.partner(open_) < tokens_.statement_around(at_).end;
      if (!starts_value || !is_closed) return unclosed(open_);
      return missing(is_list ? "',' or an operator" : "an operator");
    }
    const bool may_be_header = tokens_[last_].is(')') && entry_.mentions("LEFT_BRACE");
    missing(may_be_header && !found().is('{') ? "'{' or ';'" : "';'");
  }

  void report_after_symbol() {
    const Token& last = tokens_[last_];
    if (tokens_.starts_statement(last_ + 1)) {
      if (found().text == "else") return unexpected(", which follows no 'if'");
      const bool is_global = open_ == tokens_.size() && found().is_word();
      return unexpected(is_global ? " outside a function" : "");
    }
    if (is_in_parentheses() && tokens_.partner(open_) == tokens_.size() && (found().is('{') || last.is('(')))
      return unclosed(open_);
    if (last.is_word() && is_builtin_type(last.text))
      return missing(entry_.mentions("LEFT_PAREN") ? "'('" : "a name");
    if (last.is('.')) return missing("a member's name");
    if (entry_.mentions("expecting IDENTIFIER")) return missing("a name");
    const bool is_declaration = open_ == tokens_.size() || tokens_.is_aggregate(open_) ||
                                (tokens_[open_].is('(') && tokens_.enclosing(open_) == tokens_.size() &&
                                 tokens_[open_ - 2].is_word());
    if (last.kind != Token::Kind::symbol || last.is(')') || (is_declaration && !last.is('=')))
      return unexpected("");
    missing("an expression");
  }

  FailedShader& shader_;
  const Nesting& tokens_;
  const LogEntry& entry_;
  std::size_t at_;
  /// The last token that the parser took, and the innermost bracket that is still open.
  std::size_t last_ = at_ - 1;
  std::size_t open_ = tokens_.enclosing(at_);
};

}  // namespace

std::optional<std::size_t> misspelt_word_before(FailedShader& shader, std::size_t at) {
  for (const std::size_t suspect : {shader.tokens.statement_around(at).begin, at - 1, at}) {
    if (is_unknown_type_or_keyword(shader, suspect)) return suspect;
  }
  return std::nullopt;
}

void report_syntax_error(FailedShader& shader, const Fault& fault) {
  const std::optional<std::size_t> word = misspelt_word_before(shader, fault.at);
  if (!word) return SyntaxError(shader, fault).report();
  const Token& next = shader.tokens[*word + 1];
  report_unknown_name(shader, *word,
                      next.is('(')   ? NameUse::call
                      : next.is('{') ? NameUse::value
                                     : NameUse::type);
}

}  // namespace kiln::glsl
