#include <algorithm>

#include <kiln/member_values.hpp>
#include <kiln/parameters.hpp>

namespace kiln {
namespace {

/// Stages may name one binding differently.
std::string_view name_in_stage(const Shader& stage, std::span<const Shader> shaders, std::string_view block) {
  for (const Shader& shader : shaders) {
    const auto named = std::ranges::find(shader.reflection.bindings, block, &Binding::name);
    if (named == shader.reflection.bindings.end()) continue;
    for (const Binding& own : stage.reflection.bindings) {
      if (own.set == named->set && own.binding == named->binding) return own.name;
    }
  }
  return block;
}

/// Only a plain uniform's initializer gives these, so they name no block.
void apply_defaults_of_parts(std::span<const Shader> shaders, const Member& member,
                             std::span<std::byte> bytes) {
  for (const Shader& shader : shaders) {
    if (!shader.upside_down) continue;
    for (const ParameterHint& hint : shader.hints) {
      if (const auto place = find_member({&member, 1}, hint.name))
        write_member(*place, hint.default_value, bytes);
    }
  }
}

}  // namespace

const ParameterHint* find_hint(std::span<const Shader> shaders, std::string_view block,
                               std::string_view member) {
  const ParameterHint* found = nullptr;
  for (const Shader& shader : shaders) {
    if (shader.hints.empty()) continue;
    const std::string path = std::string(name_in_stage(shader, shaders, block)).append(".").append(member);
    for (const ParameterHint& hint : shader.hints) {
      if (hint.name == path || hint.name == member) found = &hint;
    }
  }
  return found;
}

void apply_defaults(std::span<const Shader> shaders, std::string_view block, std::span<const Member> members,
                    std::span<std::byte> bytes) {
  for (const Member& member : members) {
    if (!member.array.empty() || !member.members.empty()) apply_defaults_of_parts(shaders, member, bytes);
    const ParameterHint* hint = find_hint(shaders, block, member.name);
    if (hint == nullptr) continue;
    if (const auto place = find_member({&member, 1}, member.name))
      write_member(*place, hint->default_value, bytes);
  }
}

void Parameters::set(std::string name, Value value) { values_[std::move(name)] = std::move(value); }

void Parameters::reset(std::string_view name) { values_.erase(std::string(name)); }

void Parameters::apply(std::string_view block, std::span<const Member> members, std::span<std::byte> bytes) {
  const auto write = [&](std::string_view path, const Value& value) {
    if (const auto place = find_member(members, path)) write_member(*place, value, bytes);
  };
  for (const auto& [name, value] : values_) write(name, value);
  // Second, since a name that says its block wins over one that does not.
  const std::string prefix = std::string(block) + '.';
  for (const auto& [name, value] : values_) {
    if (name.starts_with(prefix)) write(std::string_view(name).substr(prefix.size()), value);
  }
  blocks_[std::string(block)].assign(bytes.begin(), bytes.end());
}

Parameters::Value Parameters::applied(std::string_view block, std::span<const Member> members,
                                      std::string_view name) const {
  const auto bytes = blocks_.find(block);
  const auto place = find_member(members, name);
  return bytes != blocks_.end() && place ? read_member(*place, bytes->second) : Value();
}

}  // namespace kiln
