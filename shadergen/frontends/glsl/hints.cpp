#include "shadergen/frontends/glsl/hints.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/excerpt.hpp"
#include "shadergen/frontends/glsl/members.hpp"
#include "shadergen/frontends/glsl/tags.hpp"

namespace kiln::glsl {
namespace {

bool says_something(const Comment& comment) {
  Tags tags;
  read_tags(comment.text, tags);
  return tags.has_tag || !tags.faults.empty();
}

/// Takes out what does not suit the member, and adds a fault for it.
void fit_tags(const DeclaredMember& member, bool is_parameter, Tags& tags) {
  const std::size_t given = tags.hint.default_value.size();
  if (!is_parameter && tags.has_tag) {
    tags.has_tag = false;
    tags.faults.push_back(
        {"tags go on a uniform block's own members, not inside a struct or outside a block", given != 0});
  } else if (given != 0 && given != member.components) {
    tags.hint.default_value.clear();
    const std::string message =
        member.components == 0
            ? "@default goes only on a scalar, a vector or a matrix"
            : fmt::format("@default needs {} number{} for '{}', and has {}", member.components,
                          member.components == 1 ? "" : "s", member.name, given);
    tags.faults.push_back({message, true});
  }
  if (is_parameter) fit_widget(member.type, member.name, tags);
}

/// Marks the tag that the message names, with its arguments, or else the line's first.
void mark_tag(std::string_view line, Diagnostic& warning) {
  const auto tag_at = [](std::string_view text, std::size_t sign) {
    text.remove_prefix(std::min(sign, text.size()));
    std::size_t size = 1;
    while (size < text.size() && is_word_character(text[size])) ++size;
    return text.substr(0, size);
  };
  const std::string_view named = tag_at(warning.message, warning.message.find('@'));
  const std::size_t begin =
      named.empty() || line.find(named) == line.npos ? line.find('@') : line.find(named);
  if (begin == line.npos) return;
  std::size_t end = begin + tag_at(line, begin).size();
  if (line.substr(end).starts_with('(')) end = std::min(line.find(')', end), line.size()) + 1;
  mark_columns(warning, line, begin, end);
}

/// Only a warning, since to glslc a comment is a comment. A scene counts a lost default among its mistakes.
Diagnostic warning_of(const TagFault& fault, const Comment& comment, const TokenStream& stream) {
  const SourceFile& file = (*stream.files)[stream.sections[comment.place.section].file];
  Diagnostic warning{Severity::warning,
                     fault.loses_default ? codes::parameter_default : codes::parameter_hint, fault.message,
                     to_utf8(file.path), comment.line};
  mark_tag(line_at(file.text, comment.line), warning);
  return warning;
}

}  // namespace

void read_hints(std::span<const Comment> comments, TokenStream& stream, PlainUniformTags plain_uniforms) {
  if (std::ranges::none_of(comments, says_something)) return;
  std::set<std::string> reported;
  for (const DeclaredMember& member : declared_members(stream.tokens, comments)) {
    const bool is_plain = member.is_plain_uniform && plain_uniforms == PlainUniformTags::read;
    Tags tags;
    for (const std::size_t at : member.comments) {
      read_tags(comments[at].text, tags);
      fit_tags(member, is_plain || !member.block.empty(), tags);
      for (const TagFault& fault : tags.faults) {
        const Diagnostic warning = warning_of(fault, comments[at], stream);
        if (reported.insert(to_string(warning)).second) stream.warnings.push_back(warning);
      }
      tags.faults.clear();
    }
    tags.hint.name = is_plain ? member.name : member.block + '.' + member.name;
    if (tags.has_tag) stream.hints.push_back(std::move(tags.hint));
  }
}

}  // namespace kiln::glsl
