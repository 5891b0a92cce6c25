#include <algorithm>

#include <kiln/detail/lexemes.hpp>

#include "shadergen/base/text.hpp"

namespace kiln::detail {
namespace {

/// Where a string ends whose text starts at `at`, or nothing if it goes on.
std::optional<std::size_t> end_of_string(std::string_view line, std::size_t at, std::string_view quotes) {
  for (; at < line.size(); ++at) {
    if (line.substr(at).starts_with(quotes)) return at + quotes.size();
    if (line[at] == '\\' && quotes[0] == '"') ++at;
  }
  return std::nullopt;
}

/// The size of the string that `rest` starts with, or that an earlier line left open.
std::size_t size_of_string(std::string_view rest, char& open_quote) {
  const bool continues = open_quote != '\0';
  const std::string triple(3, continues ? open_quote : rest[0]);
  if (!continues && !rest.starts_with(triple))
    return end_of_string(rest, 1, rest.substr(0, 1)).value_or(rest.size());
  const std::optional<std::size_t> end = end_of_string(rest, continues ? 0 : triple.size(), triple);
  open_quote = end ? '\0' : triple[0];
  return end.value_or(rest.size());
}

/// A row of an array may start with a bracket too, but has commas or numbers.
bool is_table_header(std::string_view line) {
  line = trimmed(line.substr(0, line.find('#')));
  const std::size_t name = line.find_first_not_of("[ ");
  return line.starts_with('[') && line.ends_with(']') && line.find(',') == std::string_view::npos &&
         is_word_character(line[name]) && !is_digit(line[name]);
}

bool is_bare(char c) { return is_word_character(c) || c == '-' || c == '+' || c == '.'; }

Lexeme::Kind kind_of_bare(std::string_view word, std::string_view after) {
  if (trimmed(after).starts_with('=')) return Lexeme::Kind::type;
  if (word == "true" || word == "false") return Lexeme::Kind::keyword;
  return is_digit(word[0]) || word[0] == '-' || word[0] == '+' ? Lexeme::Kind::number : Lexeme::Kind::plain;
}

}  // namespace

std::vector<Lexeme> split_toml_line(std::string_view line, char& open_quote) {
  std::vector<Lexeme> lexemes;
  const auto take = [&](Lexeme::Kind kind, std::size_t size) {
    lexemes.push_back({kind, line.substr(0, size)});
    line.remove_prefix(lexemes.back().text.size());
  };
  if (open_quote == '\0' && is_table_header(line)) take(Lexeme::Kind::keyword, line.find('#'));
  while (!line.empty()) {
    if (open_quote != '\0' || line[0] == '"' || line[0] == '\'') {
      take(Lexeme::Kind::string, size_of_string(line, open_quote));
    } else if (line[0] == '#') {
      take(Lexeme::Kind::comment, line.size());
    } else if (is_bare(line[0])) {
      const auto size = static_cast<std::size_t>(std::ranges::find_if_not(line, is_bare) - line.begin());
      take(kind_of_bare(line.substr(0, size), line.substr(size)), size);
    } else {
      take(Lexeme::Kind::plain, 1);
    }
  }
  return lexemes;
}

}  // namespace kiln::detail
