#include "shadergen/frontends/glsl/info_log.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/frontends/glsl/glslang.hpp"

namespace kiln::glsl {
namespace {

constexpr std::size_t max_reported = 50;

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool consume_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// glslang pads its messages, and the types in them, with stray blanks.
void append_words(std::string& message, std::string_view text) {
  bool blank = true;
  for (const char c : text) {
    if (c != ' ' && blank && !message.empty()) message += ' ';
    blank = c == ' ';
    if (!blank) message += c;
  }
}

struct LogEntry {
  Severity severity = Severity::error;
  /// In the text that glslang was given, or 0.
  std::uint32_t line = 0;
  std::string message;
};

/// Reads "SOURCE:LINE: message", or a bare message.
LogEntry read_entry(Severity severity, std::string_view text) {
  LogEntry entry{.severity = severity};
  const std::string_view place = text.substr(0, text.find(": "));
  if (const std::size_t colon = place.rfind(':'); colon != std::string_view::npos && place != text) {
    if (const std::optional<int> line = parse_number<int>(place.substr(colon + 1))) {
      entry.line = static_cast<std::uint32_t>(std::max(*line, 0));
      text.remove_prefix(place.size() + 2);
    }
  }
  consume_prefix(text, "'' : ");
  if (text.starts_with("Linking ") && mentions(text, ": ")) text.remove_prefix(text.find(": ") + 2);
  append_words(entry.message, text);
  return entry;
}

std::vector<LogEntry> read_entries(std::string_view log) {
  std::vector<LogEntry> entries;
  while (!log.empty()) {
    std::string_view line = take_line(log);
    if (consume_prefix(line, "ERROR: ") || consume_prefix(line, "INTERNAL ERROR: ") ||
        consume_prefix(line, "UNIMPLEMENTED: ")) {
      entries.push_back(read_entry(Severity::error, line));
    } else if (consume_prefix(line, "WARNING: ")) {
      entries.push_back(read_entry(Severity::warning, line));
    } else if (!entries.empty()) {
      append_words(entries.back().message, line);
    }
  }
  return entries;
}

bool is_noise(const LogEntry& entry) {
  constexpr std::array noise{"compilation terminated", "compilation errors. No code generated",
                             "all default precisions are highp"};
  return std::ranges::any_of(noise, [&](const char* text) { return mentions(entry.message, text); });
}

/// Stray characters that are hard to see, and that glslang reports as something else or somewhere else.
struct Strays {
  /// The faulty line has a character beyond ASCII. They come with code pasted from a web page.
  bool foreign_on_line = false;
  /// The lines of the first such in a macro, and of the first backslash that a blank keeps from continuing a
  /// directive.
  std::uint32_t foreign_in_macro = 0;
  std::uint32_t backslash = 0;
};

/// Reads up to the end of the faulty line.
Strays find_strays(std::string_view text, std::uint32_t faulty_line) {
  std::string_view rest = text;
  for (std::uint32_t line = 1; line < faulty_line && !rest.empty(); ++line) take_line(rest);
  const char* line_start = rest.data();
  if (faulty_line != 0) take_line(rest);

  Strays strays;
  const auto is_foreign = [](const Token& token) {
    return static_cast<unsigned char>(token.text[0]) >= 0x80;
  };
  const auto note = [&](const Token& token) { strays.foreign_on_line |= token.text.data() >= line_start; };
  Lexer lexer(text.substr(0, text.size() - rest.size()));
  while (const Token token = lexer.next()) {
    if (is_foreign(token)) note(token);
    if (token.kind != Token::Kind::directive) continue;
    Lexer words(token.text.substr(1));
    const std::string_view name = words.next().text;
    // These hold free text.
    if (name == "error" || name == "pragma" || (name == "include" && mentions(token.text, "<"))) continue;
    const auto line_of = [&](const Token& word) { return token.place.line + word.place.line - 1; };
    Token last;
    while (const Token word = words.next()) {
      last = word;
      if (!is_foreign(word)) continue;
      note(word);
      if (name == "define" && strays.foreign_in_macro == 0) strays.foreign_in_macro = line_of(word);
    }
    if (last.is('\\') && strays.backslash == 0) strays.backslash = line_of(last);
  }
  return strays;
}

void explain_strays(const SourceFile& file, std::uint32_t line, bool is_first, Diagnostic& diagnostic) {
  const Strays strays = find_strays(file.text, line);
  if (strays.foreign_on_line) {
    diagnostic.code = codes::source_encoding;
    diagnostic.message = "a character that is not ASCII stands outside a comment, perhaps an invisible one";
    return;
  }
  const auto suggest = [&](std::uint32_t stray, std::string_view what) {
    if (is_first && stray != 0) diagnostic.message += fmt::format("; line {} has {}", stray, what);
  };
  suggest(strays.foreign_in_macro, "a character that is not ASCII");
  suggest(strays.backslash, "a blank or a comment after its backslash");
}

/// A message starts with the token that it is about, in quotes. It has a column only if that stands once on
/// the line, since glslang does not say which one it means.
Place place_on_line(std::span<const Token> line, std::string_view message) {
  const std::string_view subject =
      message.starts_with('\'') ? message.substr(1, message.find('\'', 1) - 1) : "";
  if (std::ranges::count(line, subject, &Token::text) != 1)
    return {line[0].place.section, line[0].place.line};
  return std::ranges::find(line, subject, &Token::text)->place;
}

/// glslang says only that it is not supported.
void explain_unknown_extension(std::string& message) {
  if (!message.starts_with("'#extension' : extension not supported: ")) return;
  message += fmt::format(
      "; unless it is misspelt, it is newer than glslang {}, which this Kiln is linked with. Build Kiln with "
      "a newer glslang, or have a newer glslc compile the file, as an external compiler or to a .spv",
      glslang_version());
}

Diagnostic to_diagnostic(LogEntry entry, const GlslangText& printed, const TokenStream& stream,
                         bool is_first_error) {
  Diagnostic diagnostic{.severity = entry.severity,
                        .code = entry.severity == Severity::error ? codes::glsl_error : codes::glsl_warning,
                        .message = std::move(entry.message)};
  explain_unknown_extension(diagnostic.message);
  Place place;
  if (const std::span<const Token> line = printed.tokens_on(entry.line); !line.empty()) {
    place = place_on_line(line, diagnostic.message);
  } else if (entry.line != 0 && !stream.tokens.empty()) {
    // glslang reads a declaration of its own after the last line, and would blame that.
    place = stream.tokens.back().place;
    if (diagnostic.message.starts_with("syntax error"))
      diagnostic.message = "syntax error, unexpected end of file";
  } else if (mentions(diagnostic.message, "Missing entry point")) {
    diagnostic.code = codes::glsl_no_main;
    diagnostic.message = "the shader has no main function";
  } else if (diagnostic.message.starts_with("#version") || diagnostic.message.starts_with("version")) {
    if (!stream.tokens.empty()) place = stream.tokens.front().place;
  }
  return placed(std::move(diagnostic), place, stream, is_first_error);
}

/// A second error on a line nearly always follows from the first.
bool repeats(const Diagnostic& next, const Diagnostics& earlier) {
  return std::ranges::any_of(earlier, [&](const Diagnostic& diagnostic) {
    if (next.severity != Severity::error || next.line == 0) return diagnostic == next;
    return diagnostic.severity == Severity::error && diagnostic.line == next.line &&
           diagnostic.file == next.file;
  });
}

}  // namespace

Diagnostic placed(Diagnostic diagnostic, Place place, const TokenStream& stream, bool is_first) {
  diagnostic.file = stream.file_name(place);
  diagnostic.line = stream.line_number(place);
  diagnostic.column = place.column;
  if (diagnostic.code == codes::glsl_error && place.line != 0)
    explain_strays((*stream.files)[stream.sections[place.section].file], place.line, is_first, diagnostic);
  return diagnostic;
}

Diagnostics read_info_log(std::string_view log, const GlslangText& printed, const TokenStream& stream) {
  Diagnostics diagnostics;
  std::array<std::size_t, 3> reported{};
  for (LogEntry& entry : read_entries(log)) {
    if (is_noise(entry) || reported[static_cast<std::size_t>(entry.severity)]++ >= max_reported) continue;
    Diagnostic diagnostic = to_diagnostic(std::move(entry), printed, stream, !has_errors(diagnostics));
    if (!repeats(diagnostic, diagnostics)) diagnostics.push_back(std::move(diagnostic));
  }
  return diagnostics;
}

}  // namespace kiln::glsl
