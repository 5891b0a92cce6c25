#include "shadergen/glsl/hints.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "shadergen/glsl/lexer.hpp"

namespace kiln::glsl {
namespace {

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r/"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

/// Takes "(1, 2.5f, true)" from the front. Empty if that is not there.
std::vector<double> take_numbers(std::string_view& text) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos) return {};
  std::vector<double> numbers;
  for (std::string_view list = text.substr(0, close); !list.empty();) {
    list.remove_prefix(1);
    std::string_view item = without_blanks(list.substr(0, list.find(',')));
    list.remove_prefix(std::min(list.find(','), list.size()));
    if (item == "true" || item == "false") item = item == "true" ? "1" : "0";
    if (item.ends_with('f') || item.ends_with('u')) item.remove_suffix(1);
    const auto [end, error] = std::from_chars(item.data(), item.data() + item.size(), numbers.emplace_back());
    if (error != std::errc() || end != item.data() + item.size() || !(std::abs(numbers.back()) < 3e38))
      return {};
  }
  text.remove_prefix(close + 1);
  return numbers;
}

struct Comment {
  ParameterHint hint;
  bool has_tag = false;
  std::string fault;
};

/// Returns whether the word is a tag. Any other is part of the description.
bool take_tag(std::string_view word, std::string_view& rest, Comment& comment) {
  ParameterHint& hint = comment.hint;
  if (word == "@range") {
    const std::vector<double> ends = take_numbers(rest);
    if (ends.size() == 2 && ends[0] < ends[1]) hint.range = {ends[0], ends[1]};
    if (!hint.range) comment.fault = "@range takes the least value and then the most, as in @range(0, 1)";
  } else if (word == "@default") {
    hint.default_value = take_numbers(rest);
    if (hint.default_value.empty())
      comment.fault = "@default takes a number for each component, as in @default(1, 0.5)";
  } else if (word == "@colour" || word == "@color" || word == "@toggle") {
    hint.widget = word == "@toggle" ? ParameterHint::Widget::toggle : ParameterHint::Widget::colour;
  } else {
    return false;
  }
  return true;
}

Comment read_comment(std::string_view text) {
  Comment comment;
  std::string description;
  for (std::size_t at = text.find('@'); at != std::string_view::npos; at = text.find('@')) {
    description += text.substr(0, at);
    const std::string_view word(text.begin() + at,
                                std::find_if_not(text.begin() + at + 1, text.end(), is_word_character));
    text.remove_prefix(at + word.size());
    const bool is_tag = take_tag(word, text, comment);
    comment.has_tag |= is_tag;
    if (!is_tag) description += word;
  }
  comment.hint.description = without_blanks(description += text);
  return comment;
}

/// The names before each comma and semicolon, as in "vec2 a, b;".
std::vector<std::string> declared_names(std::string_view code) {
  std::vector<std::string> names;
  std::string_view name;
  int depth = 0;
  Lexer lexer(code);
  while (const Token token = lexer.next()) {
    if (token.is('(') || token.is('[')) ++depth;
    if (token.is(')') || token.is(']')) --depth;
    if (depth == 0 && token.is_word()) name = token.text;
    if (depth == 0 && (token.is(',') || token.is(';')) && !name.empty())
      names.emplace_back(std::exchange(name, {}));
  }
  return names;
}

void add_hints(Comment& comment, std::span<const std::string> names, std::vector<ParameterHint>& hints) {
  for (const std::string& name : names) {
    comment.hint.name = name;
    const auto earlier = std::ranges::find(hints, name, &ParameterHint::name);
    if (earlier == hints.end()) {
      hints.push_back(comment.hint);
    } else if (*earlier != comment.hint) {
      comment.fault = "an earlier comment describes '" + name +
                      "' already, and counts for every member of that name, whatever #if it is under";
    }
  }
}

}  // namespace

void read_hints(std::string_view text, const std::string& file, std::vector<ParameterHint>& hints,
                Diagnostics& warnings) {
  if (text.find('@') == std::string_view::npos) return;
  std::string_view above;
  bool in_struct = false;
  for (std::uint32_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::string_view code = without_blanks(line.substr(0, line.find("//")));
    const std::string_view trailing = line.substr(std::min(line.find("//"), line.size()));
    const std::string_view before = std::exchange(above, code.empty() ? trailing : "");
    const bool is_in_struct = in_struct || code.starts_with("struct ");
    in_struct = is_in_struct && code.find('}') == std::string_view::npos;
    const bool is_trailing = trailing.find('@') != std::string_view::npos;
    if (code.empty() || (!is_trailing && before.find('@') == std::string_view::npos)) continue;

    Comment comment = read_comment(is_trailing ? trailing : before);
    if (!comment.has_tag) continue;
    const std::vector<std::string> names = declared_names(code);
    if (is_in_struct || (!comment.hint.default_value.empty() && code.find('[') != std::string_view::npos)) {
      comment.fault = "tags go on a block's own members, and @default only on a scalar, a vector or a matrix";
    } else {
      add_hints(comment, names, hints);
    }
    if (!comment.fault.empty() && !names.empty())
      warnings.push_back(
          {Severity::warning, "parameter-hint", comment.fault, file, is_trailing ? number : number - 1});
  }
}

}  // namespace kiln::glsl
