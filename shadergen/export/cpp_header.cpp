#include "shadergen/export/cpp_header.hpp"

#include <fmt/core.h>

#include "shadergen/base/outputs.hpp"
#include "shadergen/export/cpp_structs.hpp"

namespace kiln {
namespace {

std::string binding_name(const Binding& binding) {
  return binding.name.empty() ? fmt::format("set{}_binding{}", binding.set, binding.binding) : binding.name;
}

void describe_numbers(const Reflection& reflection, CppScope& scope, std::string& out) {
  const auto constant = [&](const std::string& name, std::uint32_t value) {
    out += fmt::format("inline constexpr std::uint32_t {} = {};\n", scope.declare(name), value);
  };
  if (const auto& [x, y, z] = reflection.workgroup_size; x != 0) {
    out += fmt::format("inline constexpr std::array<std::uint32_t, 3> {}{{{}, {}, {}}};\n",
                       scope.declare("workgroup_size"), x, y, z);
  }
  for (const Binding& binding : reflection.bindings) {
    constant(binding_name(binding) + "_set", binding.set);
    constant(binding_name(binding) + "_binding", binding.binding);
    if (binding.count != 1) constant(binding_name(binding) + "_count", binding.count);
  }
  if (reflection.push_constants) {
    constant("push_constants_offset", reflection.push_constants->offset);
    constant("push_constants_size", reflection.push_constants->size);
  }
  for (const SpecConstant& spec : reflection.spec_constants) {
    if (!spec.name.empty()) constant(spec.name + "_id", spec.id);
  }
  for (const InterfaceVariable& input : reflection.inputs) {
    if (reflection.stage == Stage::vertex && input.location && !input.name.empty())
      constant(input.name + "_location", *input.location);
  }
}

std::vector<CppBlock> blocks_of(const Reflection& reflection) {
  std::vector<CppBlock> blocks;
  if (const std::optional<PushConstants>& push = reflection.push_constants)
    blocks.push_back({"PushConstants", push->members, push->offset + push->size});
  for (const Binding& binding : reflection.bindings) {
    if (!binding.members.empty()) blocks.push_back({binding_name(binding), binding.members, binding.size});
  }
  return blocks;
}

}  // namespace

std::string word_list(std::span<const std::uint32_t> words, std::size_t per_line) {
  std::string text;
  for (std::size_t at = 0; at < words.size(); ++at)
    text += fmt::format("{}{:#010x}", at == 0 ? "" : at % per_line == 0 ? ",\n" : ",", words[at]);
  return text;
}

CppHeader::CppHeader(std::string_view outer_namespace, bool embed_words) : embed_words_(embed_words) {
  while (!outer_namespace.empty() || outer_.empty()) {
    const std::string_view part = outer_namespace.substr(0, outer_namespace.find("::"));
    outer_namespace.remove_prefix(std::min(part.size() + 2, outer_namespace.size()));
    outer_ += (outer_.empty() ? "" : "::") + cpp_identifier(part);
  }
  text_ = fmt::format(
      "{}#pragma once\n\n"
      "#include <array>\n#include <cstddef>\n#include <cstdint>\n\nnamespace {} {{\n",
      generated_notice, outer_);
}

std::string CppHeader::describe(const Shader& shader, CppScope& scope) const {
  std::string out =
      fmt::format("inline constexpr char {}[] = {};\n", scope.declare("name"), cpp_string(current_name_));
  out += fmt::format("inline constexpr char {}[] = {};\n", scope.declare("entry_point"),
                     cpp_string(shader.reflection.entry_point));
  describe_numbers(shader.reflection, scope, out);
  out += define_structs(blocks_of(shader.reflection), scope);
  if (embed_words_) {
    out += fmt::format("\ninline constexpr std::uint32_t {}[] = {{\n{}}};\n", scope.declare("words"),
                       word_list(shader.words, 8));
  }
  return out;
}

void CppHeader::add_shader(std::string_view name, const Shader& shader) {
  end_shader();
  current_ = shaders_.declare(name);
  current_name_ = name;
  declared_ = {};
  std::string description = describe(shader, declared_);
  text_ += fmt::format("\nnamespace {} {{\n\n{}\n", current_, description);
  namespaces_ = {{std::move(description), fmt::format("::{}::{}", outer_, current_)}};
}

void CppHeader::add_variant(std::span<const Define> defines, const Shader& shader) {
  std::string key = "variant";
  for (const auto& [name, value] : defines)
    key += fmt::format("_{}_{}{}", name, value.starts_with('-') ? "minus" : "", value);
  const std::string identifier = declared_.declare(key);
  CppScope scope;
  const auto [known, is_new] = namespaces_.try_emplace(describe(shader, scope), identifier);
  text_ += is_new ? fmt::format("namespace {0} {{\n{1}}}  // namespace {0}\n", identifier, known->first)
                  : fmt::format("namespace {} = {};\n", identifier, known->second);
}

void CppHeader::end_shader() {
  if (!current_.empty()) text_ += fmt::format("}}  // namespace {}\n", current_);
}

std::string CppHeader::finish() {
  end_shader();
  return text_ + fmt::format("\n}}  // namespace {}\n", outer_);
}

}  // namespace kiln
