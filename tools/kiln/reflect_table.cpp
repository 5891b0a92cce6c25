#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "shadergen/pack/variants.hpp"
#include "tools/kiln/reflect.hpp"

namespace kiln::cli {
namespace {

using Row = std::vector<std::string>;

/// Under a title, in aligned columns. The first row is the heading; with no others there is no table.
std::string table(std::string_view title, const std::vector<Row>& rows) {
  if (rows.size() < 2) return {};
  std::vector<std::size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  std::string text = fmt::format("\n{}\n", title);
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) text += fmt::format("  {:{}}", row[at], widths[at]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

void add_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::string joined(const auto& items) { return fmt::format("{}", fmt::join(items, ", ")); }

std::string number(std::uint32_t value) { return std::to_string(value); }
std::string count_text(std::uint32_t count) { return count == 0 ? "runtime" : number(count); }
std::string brackets(std::uint32_t length) { return length == 0 ? "[]" : fmt::format("[{}]", length); }
std::string name_text(const std::string& name) { return name.empty() ? "-" : name; }

void add_members(std::vector<Row>& rows, const std::vector<Member>& members, const std::string& indent) {
  for (const Member& member : members) {
    std::string type = member.type.name;
    std::string layout;
    for (const ArrayDimension& dimension : member.array) {
      type += brackets(dimension.length);
      add_to_list(layout, fmt::format("stride {}", dimension.stride));
    }
    if (member.type.columns > 1) {
      add_to_list(layout,
                  fmt::format("{} stride {}", member.row_major ? "row" : "column", member.matrix_stride));
    }
    if (member.type.base == BaseType::address) add_to_list(layout, "reference");
    rows.push_back(
        {indent + number(member.offset), number(member.size), indent + name_text(member.name), type, layout});
    add_members(rows, member.members, indent + "  ");
  }
}

std::string members_table(const std::string& title, const std::vector<Member>& members) {
  std::vector<Row> rows{{"offset", "size", "name", "type", "layout"}};
  add_members(rows, members, "");
  return table(title, rows);
}

std::string binding_notes(const Binding& binding) {
  std::string notes;
  if (!binding.members.empty()) notes = fmt::format("{} bytes", binding.size);
  if (const std::optional<ImageType>& image = binding.image) {
    notes = fmt::format("{}{}{}{} {}", dimension_name(image->dimension), image->arrayed ? " array" : "",
                        image->multisampled ? " multisampled" : "", image->depth ? " depth" : "",
                        image->format.empty() ? texel_name(image->texel) : image->format);
  }
  if (binding.writable) add_to_list(notes, binding.readable ? "read and write" : "write only");
  if (!binding.used) add_to_list(notes, "unused");
  return notes;
}

std::string bindings_tables(const std::vector<Binding>& bindings) {
  std::vector<Row> rows{{"set", "binding", "name", "type", "count", "notes"}};
  std::string blocks;
  for (const Binding& binding : bindings) {
    rows.push_back({number(binding.set), number(binding.binding), name_text(binding.name),
                    std::string(to_string(binding.type)), count_text(binding.count), binding_notes(binding)});
    const std::string name = binding.name.empty() ? "" : binding.name + " ";
    blocks += members_table(fmt::format("Block {}(set {}, binding {})", name, binding.set, binding.binding),
                            binding.members);
  }
  return table("Bindings", rows) + blocks;
}

std::string interface_table(std::string_view title, const std::vector<InterfaceVariable>& variables) {
  std::vector<Row> rows{{"location", "name", "type"}};
  for (const InterfaceVariable& variable : variables) {
    std::string place = variable.location ? number(*variable.location) : variable.built_in;
    if (variable.component != 0) place += fmt::format(", component {}", variable.component);
    std::string type = variable.type.name;
    for (const std::uint32_t length : variable.array_lengths) type += brackets(length);
    rows.push_back({place, name_text(variable.name), type});
  }
  return table(title, rows);
}

std::string constants_table(const std::vector<SpecConstant>& constants) {
  std::vector<Row> rows{{"id", "name", "type", "default"}};
  for (const SpecConstant& constant : constants) {
    rows.push_back(
        {number(constant.id), name_text(constant.name), constant.type.name,
         std::visit([](auto value) { return fmt::format("{}", value); }, default_value(constant))});
  }
  return table("Specialization constants", rows);
}

std::string hints_table(const std::vector<ParameterHint>& hints) {
  std::vector<Row> rows{{"name", "widget", "default", "values", "description"}};
  for (const ParameterHint& hint : hints) {
    std::string values = hint.range ? fmt::format("{} to {}", hint.range->least, hint.range->most) : "";
    for (const auto& [name, value] : hint.enumerators)
      add_to_list(values, fmt::format("{} = {}", name, value));
    rows.push_back({hint.name, std::string(widget_name(hint.widget)), joined(hint.default_value), values,
                    hint.description});
  }
  return table("Parameters", rows);
}

}  // namespace

std::string to_table(const PackListing& listing) {
  std::vector<Row> shaders{{"name", "stage", "variants", "file", "defines"}};
  std::vector<Row> axes{{"shader", "axis", "default", "values"}};
  for (const auto& [shader, stage, variants] : listing.entries) {
    shaders.push_back({shader.name, stage ? std::string(to_string(*stage)) : "-",
                       std::to_string(variants.size()), shader.file, pack::describe(shader.defines)});
    for (const VariantAxis& axis : shader.axes)
      axes.push_back(
          {shader.name, axis.name, axis.default_value.value_or("undefined"), pack::describe_values(axis)});
  }
  return fmt::format("Pack for Vulkan {}\n", to_string(listing.target.vulkan)) + table("Shaders", shaders) +
         table("Variant axes", axes);
}

std::string to_table(const Shader& shader) {
  const Reflection& reflection = shader.reflection;
  std::string text = fmt::format("{} shader '{}', SPIR-V {}\n", to_string(reflection.stage),
                                 reflection.entry_point, to_string(reflection.spirv));
  const auto add_line = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:17}{}\n", label, value);
  };
  add_line("execution modes", joined(reflection.execution_modes));
  if (const auto& [x, y, z] = reflection.workgroup_size; x != 0)
    add_line("workgroup size", fmt::format("{} x {} x {}", x, y, z));
  add_line("needs features", joined(reflection.required_features));
  add_line("needs extensions", joined(reflection.required_extensions));

  text += interface_table("Inputs", reflection.inputs);
  text += interface_table("Outputs", reflection.outputs);
  text += bindings_tables(reflection.bindings);
  if (const std::optional<PushConstants>& block = reflection.push_constants) {
    const std::string name = block->name.empty() ? "" : block->name + " ";
    text +=
        members_table(fmt::format("Push constants {}(offset {}, {} bytes)", name, block->offset, block->size),
                      block->members);
  }
  return text + constants_table(reflection.spec_constants) + hints_table(shader.hints);
}

std::string to_table(const PipelineLayout& layout) {
  std::vector<Row> slots{{"set", "binding", "name", "type", "count", "stages"}};
  for (const LayoutBinding& slot : layout.bindings) {
    slots.push_back({number(slot.set), number(slot.binding), name_text(slot.name),
                     std::string(to_string(slot.type)), count_text(slot.count),
                     joined(stage_names(slot.stages))});
  }
  std::vector<Row> ranges{{"offset", "size", "stages"}};
  for (const PushRange& range : layout.push_ranges) {
    ranges.push_back({number(range.offset), number(range.size), joined(stage_names(range.stages))});
  }
  const std::string tables = table("Bindings", slots) + table("Push ranges", ranges);
  return (tables.empty() ? "The pipeline layout is empty.\n" : "Pipeline layout\n") + tables;
}

}  // namespace kiln::cli
