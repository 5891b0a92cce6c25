#include <nlohmann/json.hpp>

#include "tools/kiln/reflect.hpp"

namespace kiln::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class Items, class Convert>
Json json_list(const Items& items, const Convert& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json member_json(const Member& member) {
  Json json{
      {"name", member.name}, {"type", member.type.name}, {"offset", member.offset}, {"size", member.size}};
  if (!member.array.empty()) {
    json["array_stride"] = member.array[0].stride;
    json["array"] = json_list(member.array, [](const ArrayDimension& dimension) {
      return Json{{"length", dimension.length}, {"stride", dimension.stride}};
    });
  }
  if (member.type.columns > 1) json["matrix_stride"] = member.matrix_stride;
  json["row_major"] = member.row_major;
  if (member.type.base == BaseType::structure) json["members"] = json_list(member.members, member_json);
  return json;
}

Json binding_json(const Binding& binding) {
  Json json{{"set", binding.set},           {"binding", binding.binding},
            {"name", binding.name},         {"type", to_string(binding.type)},
            {"count", binding.count},       {"size", binding.size},
            {"used", binding.used},         {"readable", binding.readable},
            {"writable", binding.writable}, {"members", json_list(binding.members, member_json)}};
  if (const std::optional<ImageType>& image = binding.image) {
    json["image"] = {{"dimension", dimension_name(image->dimension)},
                     {"texel", texel_name(image->texel)},
                     {"arrayed", image->arrayed},
                     {"multisampled", image->multisampled},
                     {"depth", image->depth},
                     {"format", image->format}};
  }
  return json;
}

Json variable_json(const InterfaceVariable& variable) {
  Json json{{"name", variable.name}, {"type", variable.type.name}};
  if (!variable.array_lengths.empty()) json["array_lengths"] = variable.array_lengths;
  if (variable.location) {
    json["location"] = *variable.location;
    json["component"] = variable.component;
  }
  if (!variable.built_in.empty()) json["built_in"] = variable.built_in;
  return json;
}

Json constant_json(const SpecConstant& constant) {
  return {{"id", constant.id},
          {"name", constant.name},
          {"type", constant.type.name},
          {"default", std::visit([](auto value) { return Json(value); }, default_value(constant))}};
}

Json push_json(const PushConstants& block) {
  return {{"name", block.name},
          {"offset", block.offset},
          {"size", block.size},
          {"members", json_list(block.members, member_json)}};
}

Json hint_json(const ParameterHint& hint) {
  Json json{{"name", hint.name}, {"widget", widget_name(hint.widget)}};
  if (!hint.default_value.empty()) json["default"] = hint.default_value;
  if (hint.range) json["range"] = {hint.range->least, hint.range->most};
  if (!hint.enumerators.empty()) {
    json["enumerators"] = json_list(hint.enumerators, [](const ParameterHint::Enumerator& one) {
      return Json{{"name", one.name}, {"value", one.value}};
    });
  }
  if (!hint.description.empty()) json["description"] = hint.description;
  return json;
}

Json shader_json(const Shader& shader) {
  const Reflection& reflection = shader.reflection;
  return {{"entry_point", reflection.entry_point},
          {"stage", to_string(reflection.stage)},
          {"spirv", to_string(reflection.spirv)},
          {"execution_modes", reflection.execution_modes},
          {"workgroup_size", reflection.workgroup_size[0] != 0 ? Json(reflection.workgroup_size) : Json()},
          {"inputs", json_list(reflection.inputs, variable_json)},
          {"outputs", json_list(reflection.outputs, variable_json)},
          {"bindings", json_list(reflection.bindings, binding_json)},
          {"push_constants", reflection.push_constants ? push_json(*reflection.push_constants) : Json()},
          {"spec_constants", json_list(reflection.spec_constants, constant_json)},
          {"parameters", json_list(shader.hints, hint_json)},
          {"required_features", reflection.required_features},
          {"required_extensions", reflection.required_extensions}};
}

Json defines_json(const std::vector<Define>& defines) {
  Json json = Json::object();
  for (const auto& [name, value] : defines) json[name] = value;
  return json;
}

Json packed_json(const PackListing::Entry& entry) {
  const auto value_json = [](const std::optional<std::string>& value) {
    return value ? Json(*value) : Json();
  };
  const auto axis_json = [&](const VariantAxis& axis) {
    return Json{{"name", axis.name},
                {"values", json_list(axis.values, value_json)},
                {"default", value_json(axis.default_value)}};
  };
  return {{"name", entry.shader.name},
          {"file", entry.shader.file},
          {"stage", entry.stage ? Json(to_string(*entry.stage)) : Json()},
          {"defines", defines_json(entry.shader.defines)},
          {"axes", json_list(entry.shader.axes, axis_json)},
          {"variants", json_list(entry.variants, defines_json)}};
}

/// A name in a module may be any bytes.
std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace

std::string to_json(const PackListing& listing) {
  return dump({{"target_env", "vulkan" + to_string(listing.target.vulkan)},
               {"shaders", json_list(listing.entries, packed_json)}});
}

std::string to_json(const Shader& shader) { return dump(shader_json(shader)); }

std::string to_json(std::span<const Shader> stages, const PipelineLayout& layout) {
  const auto slot_json = [](const LayoutBinding& slot) {
    return Json{{"set", slot.set},
                {"binding", slot.binding},
                {"name", slot.name},
                {"type", to_string(slot.type)},
                {"count", slot.count},
                {"size", slot.size},
                {"stages", stage_names(slot.stages)}};
  };
  const auto range_json = [](const PushRange& range) {
    return Json{{"offset", range.offset}, {"size", range.size}, {"stages", stage_names(range.stages)}};
  };
  return dump({{"stages", json_list(stages, shader_json)},
               {"bindings", json_list(layout.bindings, slot_json)},
               {"push_ranges", json_list(layout.push_ranges, range_json)}});
}

}  // namespace kiln::cli
