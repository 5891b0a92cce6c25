#include "shadergen/frontends/glsl/tags.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "shadergen/base/spelling.hpp"
#include "shadergen/base/text.hpp"

namespace kiln::glsl {
namespace {

/// Takes "(1, 2.5f, true)" from the front. Empty if that is not there.
std::vector<double> take_numbers(std::string_view& text) {
  const std::size_t open = text.find_first_not_of(" \t");
  const std::size_t close = text.find(')');
  if (close == std::string_view::npos || text[open] != '(') return {};
  std::vector<double> numbers;
  for (std::string_view list = text.substr(open, close - open); !list.empty();) {
    list.remove_prefix(1);
    std::string_view item = trimmed(list.substr(0, list.find(',')));
    list.remove_prefix(std::min(list.find(','), list.size()));
    if (item == "true" || item == "false") item = item == "true" ? "1" : "0";
    if (item.ends_with('f') || item.ends_with('u')) item.remove_suffix(1);
    const std::optional<double> number = parse_number<double>(item);
    if (!number || !(std::abs(*number) < 3e38)) return {};
    numbers.push_back(*number);
  }
  text.remove_prefix(close + 1);
  return numbers;
}

/// Returns whether the word is a tag.
bool take_tag(std::string_view word, std::string_view& rest, Tags& tags) {
  ParameterHint& hint = tags.hint;
  if (word == "@range") {
    const std::vector<double> ends = take_numbers(rest);
    if (ends.size() == 2 && ends[0] < ends[1]) {
      hint.range = {ends[0], ends[1]};
    } else {
      tags.faults.push_back({"@range takes the least value and then the most, as in @range(0, 1)"});
    }
  } else if (word == "@default") {
    hint.default_value = take_numbers(rest);
    if (hint.default_value.empty())
      tags.faults.push_back({"@default takes a number for each component, as in @default(1, 0.5)", true});
  } else if (word == "@colour" || word == "@color" || word == "@toggle") {
    hint.widget = word == "@toggle" ? ParameterHint::Widget::toggle : ParameterHint::Widget::colour;
  } else {
    return false;
  }
  return true;
}

/// Comments hold other tools' tags too. So a word counts only if it is near a tag, or is followed by numbers
/// as a tag is.
void report_misspelling(std::string_view word, std::string_view rest, Tags& tags) {
  constexpr std::size_t longest_compared = 16;
  const std::vector<std::string> names{"@color", "@colour", "@default", "@range", "@toggle"};
  const std::string folded = fold_name(word.substr(0, longest_compared));
  // A short word may differ by one letter only, or Doxygen's @page would pass for a misspelt @range.
  const std::size_t typos = folded.size() > std::string_view("@page").size() ? 2 : 1;
  const auto is_near = [&](const std::string& name) { return edit_distance(folded, name) <= typos; };
  const bool has_numbers = word.size() > 1 && rest.starts_with('(') && !take_numbers(rest).empty();
  if (has_numbers || std::ranges::any_of(names, is_near))
    tags.faults.push_back(
        {fmt::format("there is no tag {}{}", word, suggest(word, names)), is_near("@default")});
}

}  // namespace

void read_tags(std::string_view text, Tags& tags) {
  std::string description;
  for (std::size_t at = text.find('@'); at != std::string_view::npos; at = text.find('@')) {
    const bool is_address = at != 0 && is_word_character(text[at - 1]);
    description += text.substr(0, at);
    const std::string_view word(text.begin() + at,
                                std::find_if_not(text.begin() + at + 1, text.end(), is_word_character));
    text.remove_prefix(at + word.size());
    if (!is_address && take_tag(word, text, tags)) {
      tags.has_tag = true;
      continue;
    }
    if (!is_address) report_misspelling(word, text, tags);
    description += word;
  }
  const std::string_view prose = trimmed(description += text);
  if (!prose.empty()) tags.hint.description = prose;
}

}  // namespace kiln::glsl
