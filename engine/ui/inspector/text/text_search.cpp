#include "text_search.hpp"

#include "shadergen/base/text.hpp"

namespace kiln::inspector {

std::vector<TextRange> find_all(const TextBuffer& buffer, const TextQuery& query) {
  if (query.text.empty()) return {};
  const std::string text = query.matches_case ? buffer.text() : lower_case(buffer.text());
  const std::string wanted = query.matches_case ? query.text : lower_case(query.text);
  const auto is_edge = [&](std::size_t at) {
    const bool is_within_word =
        at > 0 && at < text.size() && is_word_byte(text[at - 1]) && is_word_byte(text[at]);
    return !(query.is_whole_word && is_within_word) && buffer.boundary_at(at) == at;
  };
  std::vector<TextRange> matches;
  for (std::size_t at = text.find(wanted); at != std::string::npos;) {
    const TextRange found{at, at + wanted.size()};
    const bool counts = is_edge(found.begin) && is_edge(found.end);
    if (counts) matches.push_back(found);
    at = text.find(wanted, counts ? found.end : at + 1);
  }
  return matches;
}

void select_match_from(TextEditor& editor, std::span<const TextRange> matches, std::size_t offset) {
  if (matches.empty()) return;
  const auto next = std::ranges::lower_bound(matches, offset, {}, &TextRange::begin);
  const TextRange match = next != matches.end() ? *next : matches.front();
  editor.select({match.begin, match.end});
}

void select_match_before(TextEditor& editor, std::span<const TextRange> matches, std::size_t offset) {
  if (matches.empty()) return;
  const auto next = std::ranges::lower_bound(matches, offset, {}, &TextRange::begin);
  const TextRange match = next != matches.begin() ? *(next - 1) : matches.back();
  editor.select({match.begin, match.end});
}

std::optional<std::size_t> selected_match(const TextEditor& editor, std::span<const TextRange> matches) {
  const TextRange range = editor.selection().range();
  const auto found = std::ranges::lower_bound(matches, range.begin, {}, &TextRange::begin);
  if (found == matches.end() || *found != range) return std::nullopt;
  return static_cast<std::size_t>(found - matches.begin());
}

void replace_all(TextEditor& editor, std::span<const TextRange> matches, const std::string& with) {
  std::vector<Replacement> replacements;
  replacements.reserve(matches.size());
  for (const TextRange match : matches) replacements.push_back({match, with});
  editor.replace_each(replacements);
}

std::size_t offset_of_place(const TextBuffer& buffer, std::size_t line, std::size_t column) {
  const TextRange range = buffer.line(std::clamp<std::size_t>(line, 1, buffer.line_count()) - 1);
  const std::size_t within =
      column == 0 ? leading_blanks(buffer.text(range)) : std::min(column - 1, range.size());
  return buffer.boundary_at(range.begin + within);
}

std::optional<std::size_t> offset_of_place(const TextBuffer& buffer, std::string_view place) {
  const std::size_t colon = place.find(':');
  const std::string_view rest = colon == std::string_view::npos ? "" : trimmed(place.substr(colon + 1));
  const std::optional<std::size_t> line = parse_number<std::size_t>(trimmed(place.substr(0, colon)));
  const std::optional<std::size_t> column = parse_number<std::size_t>(rest.empty() ? "0" : rest);
  if (!line || !column) return std::nullopt;
  return offset_of_place(buffer, *line, *column);
}

}  // namespace kiln::inspector
