#include "shadergen/frontends/dialects/plain_uniforms.hpp"

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/initial_values.hpp"
#include "shadergen/frontends/dialects/names.hpp"
#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/frontends/glsl/places.hpp"

namespace kiln::glsl {
namespace {

bool spell_the_same(const EditedSource& source, TokenRange one, TokenRange other) {
  if (one.end - one.begin != other.end - other.begin) return false;
  for (std::size_t at = 0; one.begin + at < one.end; ++at) {
    if (source[one.begin + at].text != source[other.begin + at].text) return false;
  }
  return true;
}

/// Of an array's initializer, which is `type[](a, b)` or `{a, b}`.
std::size_t count_elements(const EditedSource& source, TokenRange initializer) {
  std::size_t open = initializer.begin;
  if (!source[open].is('{')) open = source.after_dimensions(open + 1);
  std::size_t count = 0;
  for (std::size_t at = open + 1; at + 1 < source.after(open); at = source.end_of_item(at) + 1) ++count;
  return count;
}

}  // namespace

PlainUniforms::PlainUniforms(EditedSource& source, std::span<const Global> globals) : source_(source) {
  for (const Global& global : globals) {
    if (global.kind != Global::Kind::variables) continue;
    if (const std::string_view name = struct_name_of(source, global); !name.empty())
      definitions_.emplace(name, &global);
    if (!source.has(global.qualifiers, "const")) continue;
    for (const Declarator& declarator : global.declarators)
      definitions_.emplace(source[declarator.name].text, &global);
  }
}

void PlainUniforms::take(const Global& global) {
  // What is cut short stays too, so that the error is where the user sees it.
  if (!source_[global.whole.end - 1].is(';') ||
      !std::ranges::all_of(global.declarators, [&](const auto& one) { return is_constant(one.initializer); }))
    return source_.drop(global.qualifiers);
  std::string type_name;
  if (source_[global.type.begin].text == "struct") {
    need_definition(global);
    if (struct_name_of(source_, global).empty()) type_name = needs_[&global] = source_.new_name("struct");
  }
  need(global.whole);
  source_.move(global.whole);
  for (const Declarator& declarator : global.declarators) {
    if (source_[declarator.name].is_dropped || repeats_member(declarator)) continue;
    member_named_.emplace(source_[declarator.name].text, members_.size());
    members_.push_back({declarator, type_name});
  }
}

bool PlainUniforms::is_constant(TokenRange expression) const {
  for (std::size_t at = expression.begin; at < expression.end; ++at) {
    const EditedToken& token = source_[at];
    const bool is_builtin_call = source_[at + 1].is('(') && !token.is_users;
    if (source_.is_name(at) && !source_[at - 1].is('.') && !is_builtin_call &&
        !definitions_.contains(token.text))
      return false;
  }
  return true;
}

/// Files that are pasted together often declare a uniform twice.
bool PlainUniforms::repeats_member(const Declarator& declarator) const {
  const auto found = member_named_.find(source_[declarator.name].text);
  if (found == member_named_.end()) return false;
  const Declarator& first = members_[found->second].declarator;
  return declarator.initializer.empty() && spell_the_same(source_, first.type, declarator.type) &&
         spell_the_same(source_, first.dimensions, declarator.dimensions);
}

void PlainUniforms::need(TokenRange range) {
  for (std::vector<TokenRange> unread{range}; !unread.empty();) {
    const TokenRange next = unread.back();
    unread.pop_back();
    for (std::size_t at = next.begin; at < next.end; ++at) {
      const auto found = definitions_.find(source_[at].text);
      if (found == definitions_.end() || found->second->whole.begin > at || needs_.contains(found->second))
        continue;
      const Global& global = *found->second;
      need_definition(global);
      unread.push_back(source_.has(global.qualifiers, "const") ? global.whole : global.type);
    }
  }
}

void PlainUniforms::need_definition(const Global& global) {
  needs_.try_emplace(&global);
  if (global.declarators.empty() || source_.has(global.qualifiers, "const"))
    return source_.move(global.whole);
  // Its variables stay behind, with the struct's name for their type.
  source_.move({global.type.begin, global.type.begin + 1});
  source_.move({global.type.begin + 2, source_.after(global.type.begin + 2)});
}

void PlainUniforms::write_needs(EditWriter& out) const {
  for (const auto& [global, made_name] : needs_) {
    if (source_.has(global->qualifiers, "const")) {
      out.copy(global->whole);
      continue;
    }
    const std::size_t start = global->type.begin;
    out.copy(start);
    out.add(made_name);
    out.copy({start + 1, source_.after(source_.find(global->type, "{"))});
    out.add(";");
  }
}

void PlainUniforms::write_member(const Member& member, EditWriter& out) const {
  const Declarator& declarator = member.declarator;
  const auto write_dimensions = [&](TokenRange dimensions) {
    if (!dimensions.empty() && source_[dimensions.begin + 1].is(']') && !declarator.initializer.empty()) {
      out.add(fmt::format("[{}]", count_elements(source_, declarator.initializer)));
      dimensions.begin += 2;
    }
    out.copy(dimensions);
  };
  const std::size_t type = declarator.type.begin;
  out.go_to(type);
  if (source_[type].text != "struct") {
    out.copy(type);
    write_dimensions({type + 1, declarator.type.end});
  } else if (member.type_name.empty()) {
    out.copy(type + 1);
  } else {
    out.add(member.type_name);
  }
  out.copy(declarator.name);
  write_dimensions(declarator.dimensions);
}

void PlainUniforms::write_members(EditWriter& out) const {
  for (const Member& member : members_) {
    write_member(member, out);
    out.add(";");
  }
}

/// glslang works them out, in a shader that has each as a variable.
Result<std::vector<ParameterHint>> PlainUniforms::initial_values(TokenStream stream) const {
  EditWriter out(source_, stream);
  write_needs(out);
  std::vector<std::size_t> names;
  for (const Member& member : members_) {
    if (member.declarator.initializer.empty()) continue;
    names.push_back(member.declarator.name);
    write_member(member, out);
    out.copy({member.declarator.dimensions.end, end_of(member.declarator)});
    out.add(";");
  }
  if (names.empty()) return {};
  out.add("void main() {}");
  stream.restore_dialect = [](Result<Draft>& draft) { restore_names(draft); };
  KILN_TRY(const Draft draft, translate(stream));
  KILN_TRY(InitialValues values, read_initial_values(draft.words));
  std::vector<ParameterHint> hints;
  for (const std::size_t name : names) {
    const auto found = values.find(source_[name].text);
    if (found == values.end()) {
      const std::string message =
          fmt::format("the initializer of the uniform '{}' must be a constant", source_[name].text);
      return tl::unexpected(
          Diagnostics{placed({.code = codes::glsl_error, .message = message}, source_[name].place, stream)});
    }
    std::ranges::move(found->second, std::back_inserter(hints));
  }
  return hints;
}

Result<void> PlainUniforms::add_hints(TokenStream& stream, std::span<const Token> head) const {
  if (members_.empty()) return {};
  KILN_TRY(std::vector<ParameterHint> found, initial_values(stream.with_tokens({head.begin(), head.end()})));
  for (const Member& member : members_) {
    if (source_[member.declarator.type.begin].text == "bool")
      found.push_back({.name = std::string(source_[member.declarator.name].text),
                       .widget = ParameterHint::Widget::toggle});
  }
  std::unordered_map<std::string, std::size_t> known;
  for (std::size_t at = 0; at < stream.hints.size(); ++at) known.emplace(stream.hints[at].name, at);
  for (ParameterHint& hint : found) {
    const auto [place, is_new] = known.try_emplace(hint.name, stream.hints.size());
    if (is_new) {
      stream.hints.push_back(std::move(hint));
      continue;
    }
    ParameterHint& tagged = stream.hints[place->second];
    if (tagged.default_value.empty()) tagged.default_value = std::move(hint.default_value);
    if (tagged.widget == ParameterHint::Widget::numbers) tagged.widget = hint.widget;
  }
  // An edit of one of these changes a default, which only a compile finds.
  for (std::size_t at = 0; at < source_.size(); ++at) {
    if (source_[at].is_moved && source_[at].is_literal()) stream.consumed_literals.push_back(source_[at]);
  }
  return {};
}

}  // namespace kiln::glsl
