#include "descriptions.hpp"

#include <algorithm>
#include <sstream>

#include <kiln/introspection.hpp>

namespace kiln::inspector {
namespace {

std::string subscript(std::uint32_t length) {
  return length == 0 ? "[]" : '[' + std::to_string(length) + ']';
}

void describe_members(std::span<const Member> members, const std::string& prefix, std::uint32_t base,
                      std::vector<std::string>& lines) {
  for (const Member& member : members) {
    const std::string path = prefix + '.' + member.name;
    lines.push_back(type_name(member) + ' ' + path + " at " + std::to_string(base + member.offset));
    describe_members(member.members, path, base + member.offset, lines);
  }
}

std::vector<std::string> describe_interface(std::span<const Shader> shaders) {
  std::vector<std::string> lines;
  for (const Shader& shader : shaders) {
    const Reflection& reflection = shader.reflection;
    const std::string stage(to_string(reflection.stage));
    for (const auto& [direction, variables] :
         {std::pair(" in ", &reflection.inputs), {" out ", &reflection.outputs}}) {
      for (const InterfaceVariable& variable : *variables) {
        if (variable.location)
          lines.push_back(stage + direction + type_name(variable) + ' ' + variable.name + " at location " +
                          std::to_string(*variable.location));
      }
    }
    for (const Binding& binding : reflection.bindings) {
      lines.push_back(title_of(binding));
      describe_members(binding.members, binding.name, 0, lines);
    }
    if (const auto& push = reflection.push_constants) describe_members(push->members, push->name, 0, lines);
    for (const SpecConstant& constant : reflection.spec_constants)
      lines.push_back("constant " + std::to_string(constant.id) + ": " + constant.type.name + ' ' +
                      constant.name);
    for (const auto* names :
         {&reflection.execution_modes, &reflection.required_features, &reflection.required_extensions})
      lines.insert(lines.end(), names->begin(), names->end());
  }
  return lines;
}

/// One instruction's text. A string operand may have line breaks of its own.
std::string take_instruction(std::istream& assembly) {
  std::string text;
  while (std::getline(assembly >> std::ws, text) && text.starts_with(';')) text.clear();
  const auto is_open = [&] {
    bool open = false;
    for (std::size_t at = 0; at < text.size(); at += text[at] == '\\' ? 2 : 1) open ^= text[at] == '"';
    return open;
  };
  for (std::string more; is_open() && std::getline(assembly, more);) text += ' ' + more;
  return text;
}

}  // namespace

std::string type_name(const Member& member) {
  std::string name = member.type.name;
  for (const ArrayDimension& dimension : member.array) name += subscript(dimension.length);
  return name;
}

std::string type_name(const InterfaceVariable& variable) {
  std::string name = variable.type.name;
  for (const std::uint32_t length : variable.array_lengths) name += subscript(length);
  return name;
}

std::string title_of(const Binding& binding) {
  return "set " + std::to_string(binding.set) + ", binding " + std::to_string(binding.binding) + ": " +
         std::string(to_string(binding.type)) + ' ' + binding.name +
         (binding.count == 1 ? "" : subscript(binding.count));
}

std::vector<std::string> interface_changes(std::span<const Shader> before, std::span<const Shader> after) {
  std::vector<std::string> changes;
  const auto add_missing = [&](const char* sign, const std::vector<std::string>& from,
                               std::vector<std::string> in) {
    std::ranges::sort(in);
    for (const std::string& line : from) {
      if (!std::ranges::binary_search(in, line) && std::ranges::count(changes, sign + line) == 0)
        changes.push_back(sign + line);
    }
  };
  add_missing("- ", describe_interface(before), describe_interface(after));
  add_missing("+ ", describe_interface(after), describe_interface(before));
  return changes;
}

void list_leaves(const Member& member, const Leaf& place, std::size_t dimension, std::size_t most,
                 std::vector<Leaf>& leaves) {
  if (dimension < member.array.size()) {
    const ArrayDimension& array = member.array[dimension];
    for (std::uint32_t element = 0; element < std::max(array.length, 1U) && leaves.size() < most; ++element) {
      list_leaves(
          member,
          {place.path + '[' + std::to_string(element) + ']', &member, place.offset + element * array.stride},
          dimension + 1, most, leaves);
    }
  } else if (member.type.base != BaseType::structure) {
    if (leaves.size() < most) leaves.push_back({place.path, &member, place.offset});
  } else {
    for (const Member& inner : member.members) {
      const std::string path = place.path.empty() ? inner.name : place.path + '.' + inner.name;
      list_leaves(inner, {path, &inner, place.offset + inner.offset}, 0, most, leaves);
    }
  }
}

Listing disassembly_of(const Shader& shader) {
  const Result<std::string> assembly = disassemble(shader.words);
  if (!assembly) return listing_of(assembly);
  const Result<std::vector<introspection::InstructionPlace>> places = introspection::places_of(shader);
  if (!places) return listing_of(tl::unexpected(places.error()));

  Listing listing;
  std::istringstream text(*assembly);
  for (const introspection::InstructionPlace& place : *places) {
    std::string instruction = take_instruction(text);
    if (place.is_marker) continue;
    const auto file =
        static_cast<std::size_t>(std::ranges::find(listing.files, place.file) - listing.files.begin());
    if (file == listing.files.size()) listing.files.push_back(place.file);
    listing.rows.push_back({std::move(instruction), file, place.line});
  }
  return listing;
}

Listing listing_of(const Result<std::string>& text) {
  Listing listing;
  std::istringstream lines(text ? *text : to_string(text.error()));
  for (std::string line; std::getline(lines, line);) listing.rows.push_back({line});
  return listing;
}

}  // namespace kiln::inspector
