#include "shadergen/frontends/glsl/failed_shader.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/excerpt.hpp"
#include "shadergen/frontends/glsl/places.hpp"
#include "shadergen/frontends/glsl/visible_names.hpp"

namespace kiln::glsl {
namespace {

void list_macros(std::string_view text, const SourceFile* file, std::vector<MacroDefinition>& macros) {
  Lexer lexer(text);
  while (const Token line = lexer.next_line()) {
    if (line.kind != Token::Kind::directive) continue;
    Lexer words = Lexer::within_line(line.text.substr(1));
    if (words.next().text != "define") continue;
    if (const Token name = words.next(); name.is_word()) macros.push_back({name.text, line.text, file});
  }
}

bool lies_within(std::string_view whole, std::string_view part) {
  const std::less<> before;
  return !before(part.data(), whole.data()) && before(part.data(), whole.data() + whole.size());
}

/// Empty if its text has no such token.
std::string_view find_in_body(const MacroDefinition& macro, std::string_view word) {
  Lexer lexer =
      Lexer::within_line({macro.name.data() + macro.name.size(), macro.text.data() + macro.text.size()});
  Token token = lexer.next();
  while (token && token.text != word) token = lexer.next();
  return token.text;
}

void place_in_macro(Diagnostic& diagnostic, const MacroDefinition& macro, std::string_view part) {
  const std::string& text = macro.file->text;
  diagnostic.file = to_utf8(macro.file->path);
  mark_word_in_file(diagnostic, text, static_cast<std::size_t>(part.data() - text.data()));
}

}  // namespace

std::string_view FailedShader::unprefixed(std::string_view word) const {
  const std::string_view prefix = stream.dialect_names.prefix;
  return word.starts_with(prefix) && word != prefix ? word.substr(prefix.size()) : word;
}

std::string FailedShader::spell(const TypeDescription& type) {
  if (type.members.empty()) return type.element.empty() ? "?" : type.element + type.dimensions;
  if (!aggregates_) {
    aggregates_.emplace();
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].is('{') && tokens.is_aggregate(at)) aggregates_->push_back(at);
    }
  }
  std::vector<std::string_view> names;
  for (const std::size_t open : *aggregates_) {
    const bool is_struct = tokens[open - 2].text == "struct";
    const auto text_of_token = [&](std::size_t at) { return tokens[at].text; };
    if (is_struct == (type.element == "struct") &&
        std::ranges::equal(member_names(tokens, open), type.members, std::equal_to<>(), text_of_token))
      names.push_back(name(open - 1));
  }
  if (names.size() == 1) return std::string(names[0]) + type.dimensions;
  return fmt::format("{} {{ {} }}{}", type.element, fmt::join(type.members, ", "), type.dimensions);
}

const std::vector<MacroDefinition>& FailedShader::macros() {
  if (macros_) return *macros_;
  macros_.emplace();
  for (const SourceFile& file : *stream.files) list_macros(file.text, &file, *macros_);
  for (const std::shared_ptr<const std::string>& text : stream.made_texts) {
    if (text->starts_with("#define")) list_macros(*text, nullptr, *macros_);
  }
  return *macros_;
}

void FailedShader::error(std::string message, TokenRange range, std::size_t focus) {
  if (range.empty()) range = {focus, focus + 1};
  diagnostics.push_back(placed_over({.code = codes::glsl_error, .message = std::move(message)}, tokens[range],
                                    stream, !has_errors(diagnostics)));
  note_macro_of(focus);
}

void FailedShader::error_after(std::string message, std::size_t at) {
  diagnostics.push_back(placed_after({.code = codes::glsl_error, .message = std::move(message)}, tokens[at],
                                     stream, !has_errors(diagnostics)));
}

void FailedShader::note(std::string message, std::optional<std::size_t> at) {
  Diagnostic added{Severity::note, codes::glsl_error, std::move(message)};
  if (at && tokens[*at].place.line != 0) {
    added = placed(std::move(added), tokens[*at].place, stream);
  } else {
    const auto owner =
        std::ranges::find(diagnostics.rbegin(), diagnostics.rend(), Severity::error, &Diagnostic::severity);
    added.file = owner->file;
    added.line = owner->line;
  }
  diagnostics.push_back(std::move(added));
}

void FailedShader::note(std::string message, const MacroDefinition& macro, std::string_view part) {
  if (macro.file == nullptr) return;
  diagnostics.push_back({Severity::note, codes::glsl_error, std::move(message)});
  place_in_macro(diagnostics.back(), macro, part);
}

void FailedShader::note_macro_of(std::size_t at) {
  if (!tokens[at].is_from_macro) return;
  const auto show = [&](const MacroDefinition& macro, std::string_view part) {
    if (diagnostics.back().column != 0)
      return note(fmt::format("in the macro '{}'", macro.name), macro, part);
    // Only a dialect's own code uses the macro, as with a mainImage that is one.
    if (macro.file != nullptr) place_in_macro(diagnostics.back(), macro, part);
  };
  for (const MacroDefinition& macro : macros()) {
    if (lies_within(macro.text, tokens[at].text)) return show(macro, tokens[at].text);
  }
  // A dialect has respelt the token, or it was pasted.
  const std::string_view used = written_at(tokens[at].place, stream);
  const auto has_it = [&](const MacroDefinition& macro) { return !find_in_body(macro, name(at)).empty(); };
  auto found = std::ranges::find_if(
      macros(), [&](const MacroDefinition& one) { return one.name == used && has_it(one); });
  if (found == macros().end()) found = std::ranges::find_if(macros(), has_it);
  if (found != macros().end()) show(*found, find_in_body(*found, name(at)));
}

}  // namespace kiln::glsl
