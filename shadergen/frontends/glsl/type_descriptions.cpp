#include "shadergen/frontends/glsl/type_descriptions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/text.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

/// Those that come before the type of a parameter or a value whose type has no known name.
constexpr WordSet described_qualifiers("temp", "global", "const", "in", "out", "inout", "uniform", "buffer",
                                       "shared", "layout", "flat", "smooth", "highp", "mediump", "lowp",
                                       "coherent", "volatile", "restrict", "readonly", "writeonly",
                                       "nontemporal", "nonuniform", "unsized", "runtime-sized", "array", "of",
                                       "specialization-constant");

/// The words outside brackets.
std::vector<std::string_view> outer_words(std::string_view text) {
  std::vector<std::string_view> words;
  std::size_t depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : ' ';
    if (c != ' ' && c != '(' && c != ')' && c != '{' && c != '}') continue;
    if (depth == 0 && at > start) words.push_back(text.substr(start, at - start));
    start = at + 1;
    if (c == '(' || c == '{') ++depth;
    if ((c == ')' || c == '}') && depth > 0) --depth;
  }
  return words;
}

/// What stands before "vec" and "mat" for that component.
std::string prefix_for(std::string_view scalar) {
  if (scalar == "float") return "";
  if (scalar == "bfloat16_t") return "bf16";
  if (!scalar.ends_with("_t")) return std::string(scalar.substr(0, 1));
  scalar.remove_suffix(2);
  if (scalar.starts_with("float")) return fmt::format("f{}", scalar.substr(std::string_view("float").size()));
  return fmt::format("{}{}", scalar.substr(0, 1), scalar.substr(scalar.find('t') + 1));
}

/// `size` is "3-component" or "4X3".
std::string spell_composite(std::string_view size, std::string_view scalar) {
  const std::string prefix = prefix_for(scalar);
  if (size.size() != 3) return fmt::format("{}vec{}", prefix, size.substr(0, size.find('-')));
  return size[0] == size[2] ? fmt::format("{}mat{}", prefix, size[0])
                            : fmt::format("{}mat{}x{}", prefix, size[0], size[2]);
}

std::string_view spell_single(std::string_view word) {
  if (word == "structure") return "struct";
  if (word == "reference") return "buffer_reference";
  return word == "accelerationStructureNV" ? "accelerationStructureEXT" : word;
}

/// Qualifiers are many, and some are a built-in's name. So the type is looked for, before they are skipped.
std::size_t find_element(const std::vector<std::string_view>& words) {
  auto found = std::ranges::find_if(words, [](std::string_view word) {
    return word.ends_with("-component") || (word.size() == 3 && word[1] == 'X') || is_builtin_type(word) ||
           word == "structure" || word == "block" || word == "reference";
  });
  if (found != words.end() && found != words.begin() && found[-1].starts_with("vector<")) --found;
  if (found == words.end()) {
    found = std::ranges::find_if(words, [](std::string_view word) {
      return !described_qualifiers.contains(word) && !word.ends_with("-element");
    });
  }
  return static_cast<std::size_t>(found - words.begin());
}

}  // namespace

std::vector<std::string_view> split_descriptions(std::string_view list) {
  std::vector<std::string_view> items;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    const char c = at < list.size() ? list[at] : ',';
    depth += c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
    if (c != ',' || depth != 0) continue;
    if (const std::string_view item = trimmed(list.substr(start, at - start)); !item.empty())
      items.push_back(item);
    start = at + 1;
  }
  return items;
}

TypeDescription read_type_description(std::string_view text) {
  TypeDescription type;
  const std::vector<std::string_view> words = outer_words(text);
  std::size_t element = find_element(words);
  if (element == words.size()) return type;
  for (std::size_t at = 0; at < element; ++at) {
    const std::string_view word = words[at];
    if (word == "out" || word == "inout") type.direction = word;
    if (word == "runtime-sized") type.dimensions += "[]";
    if (!word.ends_with("-element")) continue;
    const bool is_unsized = at > 0 && words[at - 1] == "unsized";
    type.dimensions += fmt::format("[{}]", is_unsized ? "" : word.substr(0, word.find('-')));
  }
  if (element + 3 < words.size() && words[element + 2] == "of") {
    type.element = spell_composite(words[element], words[element + 3]);
    element += 3;
  } else {
    type.element = spell_single(words[element]);
  }
  if (element + 1 < words.size()) type.name = words.back();

  const std::size_t open = text.find('{');
  const std::size_t close = text.rfind('}');
  if (close == std::string_view::npos || close < open) return type;
  for (const std::string_view member : split_descriptions(text.substr(open + 1, close - open - 1)))
    type.members.emplace_back(member.substr(member.rfind(' ') + 1));
  return type;
}

}  // namespace kiln::glsl
