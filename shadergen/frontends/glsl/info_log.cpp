#include "shadergen/frontends/glsl/info_log.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"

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
  /// A file's label, a string's number, or the name in the user's own #line. Empty when there is no place.
  std::string_view source;
  std::uint32_t line = 0;
  std::string message;
};

/// Reads "SOURCE:LINE: message", or a bare message.
LogEntry read_entry(Severity severity, std::string_view text) {
  LogEntry entry{.severity = severity};
  const std::string_view place = text.substr(0, text.find(": "));
  if (const std::size_t colon = place.rfind(':'); colon != std::string_view::npos && place != text) {
    if (const std::optional<int> line = parse_number<int>(place.substr(colon + 1))) {
      entry.source = place.substr(0, colon);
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
  /// The first such in a macro, and the first backslash that a blank keeps from continuing a directive.
  std::string_view foreign_in_macro;
  std::string_view backslash;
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
    Token last;
    while (const Token word = words.next()) {
      last = word;
      if (!is_foreign(word)) continue;
      note(word);
      if (name == "define" && strays.foreign_in_macro.empty()) strays.foreign_in_macro = word.text;
    }
    if (last.is('\\') && strays.backslash.empty()) strays.backslash = last.text;
  }
  return strays;
}

void explain_strays(const SourceFile& file, bool is_first, Diagnostic& diagnostic) {
  const Strays strays = find_strays(file.text, diagnostic.line);
  if (strays.foreign_on_line) {
    diagnostic.code = codes::source_encoding;
    diagnostic.message = "a character that is not ASCII stands outside a comment, perhaps an invisible one";
    return;
  }
  const auto suggest = [&](std::string_view stray, std::string_view what) {
    if (is_first && !stray.empty())
      diagnostic.message += fmt::format("; line {} has {}", line_of(file.text, stray), what);
  };
  suggest(strays.foreign_in_macro, "a character that is not ASCII");
  suggest(strays.backslash, "a blank or a comment after its backslash");
}

/// glslang reads a declaration of its own after the last line, and would blame that.
void explain_early_end(const SourceFile& file, Diagnostic& diagnostic) {
  if (!diagnostic.message.starts_with("syntax error") && diagnostic.message != "missing #endif") return;
  if (mentions(file.text, "#line")) return;
  std::string_view last = file.text;
  Lexer lexer(file.text);
  while (const Token token = lexer.next()) last = token.text;
  const std::uint32_t last_line = line_of(file.text, last);
  if (diagnostic.line <= last_line) return;
  diagnostic.line = last_line;
  if (diagnostic.message.starts_with("syntax")) diagnostic.message = "syntax error, unexpected end of file";
}

Diagnostic to_diagnostic(LogEntry entry, const Sources& sources, bool is_first_error) {
  Diagnostic diagnostic{.severity = entry.severity,
                        .code = entry.severity == Severity::error ? codes::glsl_error : codes::glsl_warning,
                        .message = std::move(entry.message),
                        .file = sources.main().path.string(),
                        .line = entry.line};
  if (const SourceFile* file = sources.find(entry.source)) {
    diagnostic.file = file->path.string();
    explain_early_end(*file, diagnostic);
    if (entry.severity == Severity::error) explain_strays(*file, is_first_error, diagnostic);
  } else if (entry.source.starts_with('-')) {
    // The preamble's strings have negative numbers.
    diagnostic.code = codes::bad_define;
    diagnostic.line = 0;
  } else if (!entry.source.empty() && !std::ranges::all_of(entry.source, is_digit)) {
    diagnostic.file = entry.source;
  } else if (mentions(diagnostic.message, "Missing entry point")) {
    diagnostic.code = codes::glsl_no_main;
    diagnostic.message = "the shader has no main function";
  } else if (diagnostic.message.starts_with("#version") || diagnostic.message.starts_with("version")) {
    diagnostic.file = sources.version_file().path.string();
    diagnostic.line = sources.version_file().outline.version.line;
  }
  return diagnostic;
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

Diagnostics read_info_log(std::string_view log, const Sources& sources) {
  Diagnostics diagnostics;
  const std::optional<Diagnostic>& include_error = sources.include_error();
  std::array<std::size_t, 3> reported{};
  for (LogEntry& entry : read_entries(log)) {
    const bool failed_include = include_error && mentions(entry.message, "for header name:");
    if (!failed_include &&
        (is_noise(entry) || reported[static_cast<std::size_t>(entry.severity)]++ >= max_reported)) {
      continue;
    }
    Diagnostic diagnostic = to_diagnostic(std::move(entry), sources, !has_errors(diagnostics));
    if (failed_include) {
      // Going round a cycle redefines everything in it, and whatever follows lacks the file's declarations.
      if (include_error->code != codes::include_missing) diagnostics.clear();
      diagnostic.code = include_error->code;
      diagnostic.message = include_error->message;
      diagnostics.push_back(include_error->line != 0 ? *include_error : diagnostic);
      break;
    }
    if (!repeats(diagnostic, diagnostics)) diagnostics.push_back(std::move(diagnostic));
  }
  return diagnostics;
}

}  // namespace kiln::glsl
