#include "shadergen/language/typing.hpp"

#include <fmt/core.h>

#include "shadergen/language/descriptions.hpp"

namespace kiln::language {
namespace {

/// The last one that lies within the first `unchanged` bytes of the file's text.
ResumePoint find_resume_point(const Analysis& analysis, std::uint32_t file, std::size_t unchanged) {
  const std::string_view text = analysis.file(file).text;
  const std::vector<Checkpoint>& checkpoints = analysis.directives.checkpoints;
  const std::vector<std::size_t>& boundaries = analysis.bindings.boundaries;
  std::optional<ResumePoint> best;
  // Text that is added right at a directive's end is part of it, so the byte after must be unchanged too.
  const auto is_better = [&](const char* position) {
    return (position == text.data() || is_within(position, text.substr(0, unchanged))) &&
           (!best || position > text.data() + best->offset);
  };
  for (std::size_t index = 0; index < checkpoints.size(); ++index) {
    const auto [position, tokens] = checkpoints[index];
    if (is_better(position) && (position == text.data() || std::ranges::binary_search(boundaries, tokens)))
      best = {file, static_cast<std::size_t>(position - text.data()), tokens, index + 1};
  }
  for (const std::size_t tokens : std::span(boundaries).subspan(1)) {
    const Token& last = analysis.stream.tokens[tokens - 1];
    const char* const position = last.text.data() + last.text.size();
    if (last.is_from_macro || last.kind == Token::Kind::directive || !is_better(position)) continue;
    const auto next = std::ranges::lower_bound(checkpoints, tokens, {}, &Checkpoint::tokens);
    best = {file, static_cast<std::size_t>(position - text.data()), tokens,
            static_cast<std::size_t>(next - checkpoints.begin())};
  }
  return best.value_or(ResumePoint{file});
}

/// Makes the text stand alone, with its end in live code: of each condition that is open there, only the last
/// branch is kept. One that began before the text is known to hold.
std::string with_open_branches_taken(std::string_view text) {
  struct OpenCondition {
    std::size_t start = 0;
    std::size_t last_branch = 0;
  };
  std::vector<OpenCondition> open;
  std::string kept;
  // The end of the text that is passed over, as the rest of a condition that began before it.
  std::size_t done = 0;
  bool is_in_earlier_condition = false;
  glsl::Lexer lines(text);
  while (const Token line = lines.next_line()) {
    if (line.kind != Token::Kind::directive) continue;
    const DirectiveWords words(line.text);
    const auto start = static_cast<std::size_t>(line.text.data() - text.data());
    const std::size_t end = start + line.text.size();
    if (words.opens_condition() || (words.continues_condition() && open.empty())) {
      if (open.empty()) is_in_earlier_condition = !words.opens_condition();
      open.push_back({start, end});
    } else if (words.continues_condition()) {
      open.back().last_branch = end;
    } else if (words.name == "endif" && !open.empty()) {
      if (open.size() == 1 && is_in_earlier_condition) {
        kept += text.substr(done, open[0].start - done);
        done = end;
      }
      open.pop_back();
    }
  }
  for (const auto& [start, last_branch] : open) {
    kept += text.substr(done, start - done);
    done = last_branch;
  }
  return kept.append(text.substr(done));
}

/// Whether the line ends in `cursor_word` as a token of its own.
bool ends_in_cursor(std::string_view line) {
  glsl::Lexer lexer = glsl::Lexer::within_line(line);
  Token previous;
  Token last;
  while (const Token token = lexer.next()) previous = std::exchange(last, token);
  const bool continues_number = previous.kind == Token::Kind::number && previous.touches(last);
  return last.text == cursor_word && !continues_number;
}

/// A #define's body as a block of code, in which the parameters are declared. Empty before the body.
std::string body_as_code(DirectiveWords words) {
  if (words.rest.next().text == cursor_word) return {};
  std::string code = "{";
  if (words.rest.rest().starts_with('(')) {
    for (Token word = words.rest.next(); !word.is(')'); word = words.rest.next()) {
      if (!word) return {};
      if (word.is_word()) code += fmt::format("argument {};", word.text);
    }
  }
  return code.append(words.rest.rest());
}

}  // namespace

const Symbol* Typing::find_macro(const Analysis& analysis, std::string_view name) const {
  const Symbol* earlier = find_visible(analysis.directives.macros, name, resumed.checkpoints);
  if (!excerpt->directives.macros.contains(name)) return earlier;
  // The excerpt has copies of the earlier macros that it uses, which lack their comments.
  const Symbol* own = find_visible(excerpt->directives.macros, name);
  return own != nullptr && earlier != nullptr && own->definition == earlier->definition ? earlier : own;
}

std::string Typing::find_comment(const Analysis& analysis, const Symbol& symbol) const {
  return comment_of(symbol, excerpt->spelling_of(symbol.name) ? *excerpt : analysis);
}

std::optional<Typing> read_up_to(const Analysis& analysis, const Cursor& cursor) {
  const std::optional<std::uint32_t> file = analysis.find_file(cursor.file);
  if (!file || cursor.offset > cursor.text.size()) return std::nullopt;
  std::string_view before = cursor.text.substr(0, cursor.offset);
  if (before.starts_with("\xEF\xBB\xBF")) before.remove_prefix(3);
  const auto unchanged = std::ranges::mismatch(before, analysis.file(*file).text).in1 - before.begin();
  Typing typing{find_resume_point(analysis, *file, static_cast<std::size_t>(unchanged))};

  Result<std::string> text =
      glsl::source_text(fmt::format("{}{}", before.substr(typing.resumed.offset), cursor_word));
  if (!text) return std::nullopt;
  Token last;
  for (glsl::Lexer lines(*text); const Token line = lines.next_line();) last = line;
  if (!trimmed(last.text).ends_with(cursor_word)) return std::nullopt;
  if (last.kind == Token::Kind::directive) {
    typing.directive = last.text.substr(0, last.text.rfind(cursor_word));
    const DirectiveWords words(last.text);
    if (words.name != "include" && !ends_in_cursor(last.text)) return std::nullopt;
    const std::string code = words.name == "define" ? body_as_code(words) : "";
    text->replace(static_cast<std::size_t>(last.text.data() - text->data()), std::string::npos, code);
  } else if (!ends_in_cursor(last.text)) {
    return std::nullopt;
  }
  typing.excerpt = analyse_excerpt(analysis, typing.resumed, with_open_branches_taken(*text));
  return typing;
}

}  // namespace kiln::language
