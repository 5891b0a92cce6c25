#include "shadergen/frontends/glsl/hints.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "shadergen/frontends/dialects/toy_source.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"
#include "shadergen/frontends/glsl/members.hpp"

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
  std::uint32_t line = 0;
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

/// By the line of the code that they describe.
std::map<std::uint32_t, Comment> tagged_comments(std::string_view text) {
  std::map<std::uint32_t, Comment> comments;
  if (text.find('@') == std::string_view::npos) return comments;
  std::string_view above;
  for (std::uint32_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const bool has_code = !without_blanks(line.substr(0, line.find("//"))).empty();
    const std::string_view trailing = line.substr(std::min(line.find("//"), line.size()));
    const std::string_view before = std::exchange(above, has_code ? "" : trailing);
    const bool is_trailing = trailing.find('@') != std::string_view::npos;
    if (!has_code || (!is_trailing && before.find('@') == std::string_view::npos)) continue;
    Comment comment = read_comment(is_trailing ? trailing : before);
    comment.line = is_trailing ? number : number - 1;
    if (comment.has_tag) comments.emplace(number, std::move(comment));
  }
  return comments;
}

/// Returns why it does not count in full, or nothing.
std::string add_hint(const Comment& comment, const DeclaredMember& member,
                     std::vector<ParameterHint>& hints) {
  if (member.block.empty()) return "tags go on a block's own members, not inside a struct";
  ParameterHint& hint = hints.emplace_back(comment.hint);
  hint.name = restore_names(member.block + '.' + member.name);
  const std::size_t given = hint.default_value.size();
  if (given == 0 || given == member.components) return comment.fault;
  hint.default_value.clear();
  if (member.components == 0) return "@default goes only on a scalar, a vector or a matrix";
  return fmt::format("@default needs {} number{} for '{}', and has {}", member.components,
                     member.components == 1 ? "" : "s", restore_names(member.name), given);
}

}  // namespace

void read_hints(const Input& input, std::vector<ParameterHint>& hints, Diagnostics& warnings) {
  std::map<std::string_view, std::map<std::uint32_t, Comment>> comments;
  for (const SourceFile& file : input.sources.files()) {
    if (auto found = tagged_comments(file.text); !found.empty()) comments[file.label] = std::move(found);
  }
  if (comments.empty()) return;

  // Only the preprocessor knows which lines count, and it drops comments. So the two are joined by line.
  const std::string code = preprocess(input, Dialect::vulkan).value_or("");
  for (const DeclaredMember& member : declared_members(code, input.sources.main().label)) {
    const auto in_file = comments.find(member.file);
    if (in_file == comments.end() || !in_file->second.contains(member.line)) continue;
    const Comment& comment = in_file->second.at(member.line);
    const Diagnostic warning{Severity::warning, "parameter-hint", add_hint(comment, member, hints),
                             input.sources.find(member.file)->path.string(), comment.line};
    if (!warning.message.empty() && std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
}

}  // namespace kiln::glsl
