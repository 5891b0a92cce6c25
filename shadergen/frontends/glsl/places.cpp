#include "shadergen/frontends/glsl/places.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/excerpt.hpp"

namespace kiln::glsl {
namespace {

std::string_view text_of(Place place, const TokenStream& stream) {
  return (*stream.files)[stream.sections[place.section].file].text;
}

std::size_t offset_in(std::string_view whole, std::string_view part) {
  return static_cast<std::size_t>(part.data() - whole.data());
}

bool is_beyond_ascii(char c) { return static_cast<unsigned char>(c) >= 0x80; }

/// The offset after the token that starts at `begin`. A directive runs to its last token on the line.
std::size_t end_of_token(std::string_view line, std::size_t begin) {
  const std::string_view rest = line.substr(std::min(begin, line.size()));
  if (rest.starts_with("/*")) return begin + 2;
  Lexer lexer = Lexer::within_line(rest);
  Token last = lexer.next();
  if (last.is('#') && trimmed(line.substr(0, begin)).empty()) {
    while (const Token next = lexer.next()) last = next;
  }
  return begin + offset_in(rest, last.text) + last.text.size();
}

/// The last token of a macro's use, which may be a call over several lines. `use` starts at its name.
Token last_of_use(std::string_view use) {
  Lexer lexer = Lexer::within_line(use);
  const Token name = lexer.next();
  if (!lexer.next().is('(')) return name;
  std::size_t open = 1;
  while (const Token token = lexer.next()) {
    if (token.is('(')) ++open;
    if (token.is(')') && --open == 0) return token;
  }
  return name;
}

/// Stray characters that are hard to see, and that glslang reports as something else or somewhere else.
struct Strays {
  /// The faulty line's first character beyond ASCII. They come with code pasted from a web page.
  std::string_view foreign_on_line;
  /// The lines of the first such in a macro, and of the first backslash that a blank keeps from continuing a
  /// directive.
  std::uint32_t foreign_in_macro = 0;
  std::uint32_t backslash = 0;
};

void find_strays_in_directive(const Token& directive, std::string_view line, Strays& strays) {
  Lexer words(directive.text.substr(1));
  const std::string_view name = words.next().text;
  // These hold free text.
  if (name == "error" || name == "pragma" || (name == "include" && directive.text.find('<') != name.npos))
    return;
  const auto line_of = [&](const Token& word) { return directive.place.line + word.place.line - 1; };
  Token last;
  while (const Token word = words.next()) {
    last = word;
    if (!is_beyond_ascii(word.text[0])) continue;
    if (word.text.data() >= line.data() && strays.foreign_on_line.empty()) strays.foreign_on_line = word.text;
    if (name == "define" && strays.foreign_in_macro == 0) strays.foreign_in_macro = line_of(word);
  }
  if (last.is('\\') && strays.backslash == 0) strays.backslash = line_of(last);
}

/// Reads up to the end of the faulty line, which is a part of the text.
Strays find_strays(std::string_view text, std::string_view line) {
  Strays strays;
  Lexer lexer(text.substr(0, offset_in(text, line) + line.size()));
  while (const Token part = lexer.next_line()) {
    if (part.kind == Token::Kind::directive) {
      find_strays_in_directive(part, line, strays);
    } else if (part.text.data() + part.text.size() > line.data()) {
      Lexer words = Lexer::within_line(part.text);
      while (const Token word = words.next()) {
        if (word.text.data() >= line.data() && is_beyond_ascii(word.text[0]) &&
            strays.foreign_on_line.empty())
          strays.foreign_on_line = word.text;
      }
    }
  }
  return strays;
}

void explain_strays(std::string_view text, std::string_view line, bool is_first, Diagnostic& diagnostic) {
  if (!is_first && std::ranges::none_of(line, is_beyond_ascii)) return;
  const Strays strays = find_strays(text, line);
  if (!strays.foreign_on_line.empty()) {
    diagnostic.code = codes::source_encoding;
    diagnostic.message = "a character that is not ASCII stands outside a comment, perhaps an invisible one";
    mark_columns(diagnostic, line, offset_in(line, strays.foreign_on_line), 0);
    return;
  }
  const auto point_out = [&](std::uint32_t stray, std::string_view what) {
    if (is_first && stray != 0) diagnostic.message += fmt::format("; line {} has {}", stray, what);
  };
  point_out(strays.foreign_in_macro, "a character that is not ASCII");
  point_out(strays.backslash, "a blank or a comment after its backslash");
}

/// `end_in` gives the offset in the line at which the range ends.
Diagnostic placed_from(Diagnostic diagnostic, Place place, const TokenStream& stream, bool is_first,
                       const auto& end_in) {
  diagnostic.file = stream.file_name(place);
  diagnostic.line = stream.line_number(place);
  if (place.line == 0 || stream.sections[place.section].is_added) return diagnostic;
  const std::string_view text = text_of(place, stream);
  const std::string_view line = line_at(text, place.line);
  if (place.column != 0) {
    mark_columns(diagnostic, line, place.column - 1, end_in(line));
  } else if (const std::string_view code = trimmed(line); !code.empty()) {
    mark_columns(diagnostic, line, offset_in(line, code), offset_in(line, code) + code.size());
  }
  if (diagnostic.code == codes::glsl_error && diagnostic.severity == Severity::error)
    explain_strays(text, line, is_first, diagnostic);
  return diagnostic;
}

bool is_written(Place place, const TokenStream& stream) {
  return place.column != 0 && !stream.sections[place.section].is_added;
}

/// The file from that place on.
std::string_view text_from(Place place, const TokenStream& stream) {
  const std::string_view text = text_of(place, stream);
  const std::string_view line = line_at(text, place.line);
  return text.substr(offset_in(text, line) + std::min<std::size_t>(place.column - 1, line.size()));
}

}  // namespace

Diagnostic placed(Diagnostic diagnostic, Place place, const TokenStream& stream, bool is_first) {
  return placed_from(std::move(diagnostic), place, stream, is_first,
                     [&](std::string_view line) { return end_of_token(line, place.column - 1); });
}

Diagnostic placed_over(Diagnostic diagnostic, std::span<const Token> tokens, const TokenStream& stream,
                       bool is_first) {
  const auto found = std::ranges::find_if(tokens, [](const Token& token) { return token.place.column != 0; });
  if (found == tokens.end())
    return placed(std::move(diagnostic), tokens.empty() ? Place() : tokens[0].place, stream);
  // A macro may put its arguments in any order.
  Place first = found->place;
  std::uint32_t last = 0;
  std::uint32_t last_macro = 0;
  for (const Token& token : tokens) {
    if (token.place.section != first.section || token.place.line != first.line || token.place.column == 0)
      continue;
    first = std::min(first, token.place);
    last = std::max(last, token.place.column);
    if (token.is_from_macro) last_macro = std::max(last_macro, token.place.column);
  }
  return placed_from(std::move(diagnostic), first, stream, is_first, [&](std::string_view line) {
    const std::size_t end = end_of_token(line, last - 1);
    if (last_macro == 0 || last_macro > line.size()) return end;
    const std::string_view closing = last_of_use(line.substr(last_macro - 1)).text;
    return std::max(end, offset_in(line, closing) + closing.size());
  });
}

Diagnostic placed_after(Diagnostic diagnostic, const Token& token, const TokenStream& stream, bool is_first) {
  Place place = token.place;
  if (!is_written(place, stream)) return placed(std::move(diagnostic), place, stream, is_first);
  const std::string_view rest = text_from(place, stream);
  const Token last = token.is_from_macro ? last_of_use(rest) : Lexer::within_line(rest).next();
  const std::string_view passed = rest.substr(0, offset_in(rest, last.text) + last.text.size());
  const auto breaks = static_cast<std::uint32_t>(std::ranges::count(passed, '\n'));
  place.line += breaks;
  place.column = static_cast<std::uint32_t>(breaks == 0 ? place.column + passed.size()
                                                        : passed.size() - passed.rfind('\n'));
  return placed_from(std::move(diagnostic), place, stream, is_first,
                     [](std::string_view) { return std::size_t{0}; });
}

std::string_view written_at(Place place, const TokenStream& stream) {
  return is_written(place, stream) ? Lexer::within_line(text_from(place, stream)).next().text : "";
}

}  // namespace kiln::glsl
