#include "shadergen/frontends/glsl/tags.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "shadergen/base/spelling.hpp"
#include "shadergen/base/text.hpp"

namespace kiln::glsl {
namespace {

using Enumerator = ParameterHint::Enumerator;
using Widget = ParameterHint::Widget;

/// Takes "(a, b)" from the front, and returns its items. Empty if that is not there.
std::vector<std::string_view> take_list(std::string_view& text) {
  const std::size_t open = text.find_first_not_of(" \t");
  const std::size_t close = text.find(')');
  if (close == std::string_view::npos || text[open] != '(') return {};
  std::vector<std::string_view> items;
  for (std::string_view list = text.substr(open, close - open); !list.empty();) {
    list.remove_prefix(1);
    items.push_back(trimmed(list.substr(0, list.find(','))));
    list.remove_prefix(std::min(list.find(','), list.size()));
  }
  text.remove_prefix(close + 1);
  return items;
}

std::optional<double> number_in_tag(std::string_view item) {
  if (item == "true" || item == "false") return item == "true" ? 1 : 0;
  if (item.ends_with('f') || item.ends_with('u')) item.remove_suffix(1);
  const std::optional<double> number = parse_number<double>(item);
  return number && std::abs(*number) < 3e38 ? number : std::nullopt;
}

/// Takes "(1, 2.5f, true)" from the front. Empty if that is not there.
std::vector<double> take_numbers(std::string_view& text) {
  std::string_view rest = text;
  std::vector<double> numbers;
  for (const std::string_view item : take_list(rest)) {
    const std::optional<double> number = number_in_tag(item);
    if (!number) return {};
    numbers.push_back(*number);
  }
  text = rest;
  return numbers;
}

/// As in C, a name without a value has the last one's plus 1. Fails with a message.
tl::expected<std::vector<Enumerator>, std::string> take_enumerators(std::string_view& text) {
  const std::string usage =
      "@enum takes names, each with a whole number or none, as in @enum(flat, smooth, wire = 7)";
  std::vector<Enumerator> enumerators;
  std::set<std::string_view> names;
  double next = 0;
  for (const std::string_view item : take_list(text)) {
    const std::size_t equals = item.find('=');
    const std::string_view name = trimmed(item.substr(0, equals));
    const std::optional<double> value =
        equals == std::string_view::npos ? next : number_in_tag(trimmed(item.substr(equals + 1)));
    if (name.empty() || !value || *value != std::floor(*value)) return tl::unexpected(usage);
    if (*value < INT32_MIN || *value > UINT32_MAX)
      return tl::unexpected(fmt::format("the value of '{}' in @enum does not fit 32 bits", name));
    if (!names.insert(name).second) return tl::unexpected(fmt::format("@enum names '{}' twice", name));
    enumerators.push_back({std::string(name), static_cast<std::int64_t>(*value)});
    next = *value + 1;
  }
  if (enumerators.empty()) return tl::unexpected(usage);
  return enumerators;
}

void set_widget(ParameterHint& hint, Widget widget, std::vector<Enumerator> enumerators = {}) {
  hint.widget = widget;
  hint.enumerators = std::move(enumerators);
}

/// Reads the tags of one comment.
class TagReader {
 public:
  explicit TagReader(Tags& tags) : tags_(tags) {}

  /// Returns whether the word is a tag.
  bool take(std::string_view word, std::string_view& rest) {
    if (word == "@range") {
      take_range(rest);
    } else if (word == "@default") {
      hint_.default_value = take_numbers(rest);
      default_words_ = hint_.default_value.empty() ? std::optional(take_list(rest)) : std::nullopt;
    } else if (word == "@enum") {
      take_enum(rest);
    } else if (word == "@colour" || word == "@color") {
      set_widget(hint_, Widget::colour);
    } else if (word == "@toggle" || word == "@direction") {
      set_widget(hint_, word == "@toggle" ? Widget::toggle : Widget::direction);
    } else {
      return false;
    }
    return true;
  }

  /// A default may name an enumerator whose @enum comes after it.
  void finish() {
    if (!default_words_) return;
    if (default_words_->size() != 1 || hint_.enumerators.empty()) {
      tags_.faults.push_back({"@default takes a number for each component, as in @default(1, 0.5)", true});
      return;
    }
    const std::string_view wanted = default_words_->front();
    std::vector<std::string> names;
    for (const auto& [name, value] : hint_.enumerators) {
      if (name == wanted) hint_.default_value = {static_cast<double>(value)};
      names.push_back(name);
    }
    if (hint_.default_value.empty())
      tags_.faults.push_back({fmt::format("@enum has no '{}'{}", wanted, suggest(wanted, names)), true});
  }

 private:
  void take_range(std::string_view& rest) {
    const std::vector<double> ends = take_numbers(rest);
    if (ends.size() == 2 && ends[0] < ends[1]) {
      hint_.range = {ends[0], ends[1]};
    } else {
      tags_.faults.push_back({"@range takes the least value and then the most, as in @range(0, 1)"});
    }
  }

  void take_enum(std::string_view& rest) {
    if (auto enumerators = take_enumerators(rest)) {
      set_widget(hint_, Widget::enumeration, std::move(*enumerators));
    } else {
      tags_.faults.push_back({std::move(enumerators.error())});
    }
  }

  Tags& tags_;
  ParameterHint& hint_ = tags_.hint;
  /// What the last @default held, if that was not numbers.
  std::optional<std::vector<std::string_view>> default_words_;
};

/// Empty if the widget suits the type.
std::string why_widget_misfits(const ParameterHint& hint, std::string_view type) {
  if (hint.widget == Widget::direction) {
    const bool is_vector = type.starts_with("vec") || type.starts_with("dvec") ||
                           (type.starts_with('f') && type.find("vec") == std::string_view("f16").size());
    return is_vector ? "" : "@direction goes on a vec2, a vec3 or a vec4";
  }
  if (hint.widget != Widget::enumeration) return {};
  if (!type.starts_with("int") && !type.starts_with("uint") && !type.starts_with("float") && type != "double")
    return "@enum goes on an int, a uint or a float";
  for (const auto& [name, value] : hint.enumerators) {
    if ((value < 0 && type.starts_with("uint")) || (value > INT32_MAX && type == "int"))
      return fmt::format("@enum gives '{}' the value {}", name, value);
  }
  return {};
}

/// Comments hold other tools' tags too. So a word counts only if it is near a tag, or is followed by numbers
/// as a tag is.
void report_misspelling(std::string_view word, std::string_view rest, Tags& tags) {
  constexpr std::size_t longest_compared = 16;
  const std::vector<std::string> names{"@color", "@colour", "@default", "@direction",
                                       "@enum",  "@range",  "@toggle"};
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
  TagReader reader(tags);
  std::string description;
  for (std::size_t at = text.find('@'); at != std::string_view::npos; at = text.find('@')) {
    const bool is_address = at != 0 && is_word_character(text[at - 1]);
    description += text.substr(0, at);
    const std::string_view word(text.begin() + at,
                                std::find_if_not(text.begin() + at + 1, text.end(), is_word_character));
    text.remove_prefix(at + word.size());
    if (!is_address && reader.take(word, text)) {
      tags.has_tag = true;
      continue;
    }
    if (!is_address) report_misspelling(word, text, tags);
    description += word;
  }
  const std::string_view prose = trimmed(description += text);
  if (!prose.empty()) tags.hint.description = prose;
  reader.finish();
}

void fit_widget(std::string_view type, std::string_view member, Tags& tags) {
  const std::string cause = why_widget_misfits(tags.hint, type);
  if (cause.empty()) return;
  set_widget(tags.hint, Widget::numbers);
  tags.faults.push_back({fmt::format("{}, and the type of '{}' is {}", cause, member, type)});
}

std::vector<TagFault> read_described_widget(ParameterHint& hint) {
  if (hint.description.find("@enum") == std::string::npos &&
      hint.description.find("@direction") == std::string::npos)
    return {};
  Tags tags;
  read_tags(hint.description, tags);
  const std::size_t components = hint.default_value.size();
  const std::string scalar = hint.widget == Widget::toggle ? "bool" : "float";
  fit_widget(components == 1 ? scalar : fmt::format("vec{}", components), hint.name, tags);
  if (tags.hint.widget == Widget::enumeration || tags.hint.widget == Widget::direction) {
    set_widget(hint, tags.hint.widget, std::move(tags.hint.enumerators));
    hint.description = std::move(tags.hint.description);
  }
  return std::move(tags.faults);
}

}  // namespace kiln::glsl
