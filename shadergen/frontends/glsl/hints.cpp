#include "shadergen/frontends/glsl/hints.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/comments.hpp"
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
void fit_tags(const DeclaredMember& member, Tags& tags) {
  const std::size_t given = tags.hint.default_value.size();
  if (member.block.empty() && tags.has_tag) {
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
}

/// Only a warning, since to glslc a comment is a comment. A scene counts a lost default among its mistakes.
Diagnostic warning_of(const TagFault& fault, const std::string& file, std::uint32_t line) {
  return {Severity::warning, fault.loses_default ? codes::parameter_default : codes::parameter_hint,
          fault.message, file, line};
}

}  // namespace

void read_hints(const Input& input, const Preprocessor& preprocessor, Draft& draft) {
  const auto has_sign = [](const SourceFile& file) { return file.text.find('@') != std::string::npos; };
  if (std::ranges::none_of(input.sources.files(), has_sign)) return;
  std::vector<Comment> comments;
  std::vector<std::string> files;
  Sources marked = input.sources.rewritten([&](const SourceFile& file) {
    std::string text = mark_comments(file.text, comments);
    files.resize(comments.size(), file.path.string());
    return text;
  });
  if (std::ranges::none_of(comments, says_something)) return;

  const Result<std::string> code = preprocessor({.sources = marked,
                                                 .text = marked.text(),
                                                 .preamble = input.preamble,
                                                 .stage = input.stage,
                                                 .is_users = input.is_users});
  if (!code) {
    const auto has_default = [](const Comment& comment) {
      return comment.text.find("@default") != std::string::npos;
    };
    const TagFault fault{"no tag was read, as a comment with an '@' stands inside a macro's call",
                         std::ranges::any_of(comments, has_default)};
    draft.warnings.push_back(warning_of(fault, code.error().front().file, code.error().front().line));
    return;
  }
  std::set<std::pair<std::size_t, std::string>> reported;
  for (const DeclaredMember& member : declared_members(*code, comments)) {
    Tags tags;
    for (const std::size_t at : member.comments) {
      read_tags(comments[at].text, tags);
      fit_tags(member, tags);
      for (const TagFault& fault : tags.faults) {
        if (reported.emplace(at, fault.message).second)
          draft.warnings.push_back(warning_of(fault, files[at], comments[at].line));
      }
      tags.faults.clear();
    }
    tags.hint.name = member.block + '.' + member.name;
    if (tags.has_tag) draft.hints.push_back(std::move(tags.hint));
  }
}

}  // namespace kiln::glsl
