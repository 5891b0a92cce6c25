// Checks one node's settings and values against its definition.
#include <algorithm>
#include <cmath>

#include "shadergen/base/spelling.hpp"
#include "shadergen/frontends/graph/unit.hpp"

namespace kiln::graph {
namespace {

using Form = Property::Form;
using Takes = InputPort::Takes;

constexpr std::size_t max_resource_name = 255;
constexpr std::uint32_t last_location = 7;

std::string text_setting(const Node& node, std::string_view name, std::string_view fallback = {}) {
  const Property* setting = setting_of(node.settings, name, Form::text);
  return setting != nullptr ? setting->text : std::string(fallback);
}

void read_name(const Node& node, Step& step) {
  const std::string& name = step.settings.name = text_setting(node, "name", node.id);
  if (!is_identifier(name) || name.size() > max_resource_name) {
    refuse(codes::graph_setting, R"('{}' cannot be its name: give it a "name" of letters, digits and '_')",
           name.substr(0, max_resource_name));
  }
}

/// Brings a value to the size that an editor shows for the port, so that editing it never changes its type.
LiteralValue fit_literal(LiteralValue value, const InputPort& port, const Step& step) {
  const TermType wanted = port.takes == Takes::declared                          ? step.settings.as
                          : port.takes == Takes::colour && value.shape.rows == 1 ? vec3_shape
                                                                                 : port.shape;
  if (!value.exists() || wanted == TermType{} || value.shape == bool_shape || wanted == bool_shape)
    return value;
  if (value.shape.rows == 1) {
    value.numbers.fill(value.numbers[0]);
    value.shape = wanted;
  }
  if (wanted == int_shape && value.numbers[0] != std::floor(value.numbers[0]))
    refuse(codes::graph_value, "the input '{}' takes a whole number, and is given {}", port.name,
           value.numbers[0]);
  return value;
}

LiteralValue literal_from(const Property& input) {
  if (input.form == Form::json || input.numbers.empty() || input.numbers.size() > 4) {
    refuse(codes::graph_value,
           "the input '{}' must be a link, true, false, a number or a list of 2 to 4 numbers", input.name);
  }
  LiteralValue value{{input.form == Form::boolean ? Scalar::boolean : Scalar::f32,
                      static_cast<std::uint8_t>(input.numbers.size())}};
  std::ranges::copy(input.numbers, value.numbers.begin());
  return value;
}

InputPort port_for(const Node& node, const Step& input) {
  const bool typed = input.settings.as != TermType{};
  return {.name = node.id,
          .takes = typed ? Takes::fixed : Takes::anything,
          .shape = input.settings.as,
          .colour = input.colour,
          .fallback = input.inputs.empty() ? LiteralValue{} : input.inputs[0].value};
}

}  // namespace

void check_setting_names(std::span<const Property> settings, const std::vector<std::string>& valid) {
  for (const Property& setting : settings) {
    if (setting.name != "description" && std::ranges::count(valid, setting.name) == 0) {
      refuse(codes::graph_setting, "there is no setting '{}'{}", setting.name,
             valid.empty() ? R"(; an input's value goes in "inputs")" : suggest(setting.name, valid));
    }
  }
}

const Property* setting_of(std::span<const Property> settings, std::string_view name, Form form) {
  const Property* setting = find(settings, name);
  if (setting == nullptr || (setting->form == form && (form == Form::text || !setting->numbers.empty())))
    return setting;
  refuse(codes::graph_setting, "the setting '{}' must be {}", name,
         form == Form::text      ? "text"
         : form == Form::boolean ? "true or false"
                                 : "made of numbers");
}

std::uint32_t whole_number(const Property& setting, std::size_t at, std::uint32_t least, std::uint32_t most) {
  const double number = setting.numbers[at];
  if (number != std::floor(number) || number < least || number > most)
    refuse(codes::graph_setting, "the setting '{}' takes whole numbers from {} to {}", setting.name, least,
           most);
  return static_cast<std::uint32_t>(number);
}

void read_settings(const Node& node, Step& step) {
  const Definition& type = *step.type;
  check_setting_names(node.settings, type.settings);
  if (std::ranges::count(type.settings, "name") != 0) read_name(node, step);
  if (type.role == Role::parameter && node.id.starts_with('_'))
    refuse(codes::graph_setting, "a parameter's id cannot start with '_'");

  if (const std::string as = text_setting(node, "as"); !as.empty()) {
    InputPort port;
    if (!read_type(as, port))
      refuse(codes::graph_setting, "'{}' is not bool, int, float, vec2, vec3, vec4, color3 or color4", as);
    step.settings.as = port.shape;
    step.colour = port.colour;
  }
  const std::string& format = step.settings.format = text_setting(node, "format");
  if (!format.empty() && format != "rgba8" && format != "rgba16f" && format != "rgba32f" && format != "r32f")
    refuse(codes::graph_setting, "the format '{}' is not rgba8, rgba16f, rgba32f or r32f", format);
  if (const Property* location = setting_of(node.settings, "location", Form::numbers))
    step.settings.location = whole_number(*location, 0, 0, last_location);
  if (const Property* range = setting_of(node.settings, "range", Form::numbers)) {
    if (range->numbers.size() != 2 || range->numbers[0] >= range->numbers[1])
      refuse(codes::graph_setting, "the setting 'range' must be [least, most]");
    step.range = {range->numbers[0], range->numbers[1]};
  }
}

void read_values(const Node& node, Step& step) {
  const std::vector<InputPort>& ports = step.definition->inputs;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const Property* given = find(node.inputs, ports[i].name);
    if (given != nullptr && given->form == Form::text) continue;
    LiteralValue value = given != nullptr ? literal_from(*given) : ports[i].fallback;
    if (given == nullptr && ports[i].takes == Takes::declared && step.settings.as == bool_shape)
      value = {bool_shape};
    step.inputs[i].value = fit_literal(value, ports[i], step);
  }
  if (step.type->role == Role::repeat && step.inputs[0].value.numbers[0] > max_iterations)
    refuse(codes::graph_limit, "it may repeat {} times", max_iterations);
  if (step.type->role == Role::parameter && !step.inputs[0].value.exists())
    refuse(codes::graph_value, "a parameter's default is a value, not a link");
  for (const Property& input : node.inputs) {
    if (std::ranges::count(ports, input.name, &InputPort::name) != 0) continue;
    std::vector<std::string> names;
    names.reserve(ports.size());
    for (const InputPort& port : ports) names.push_back(port.name);
    refuse(codes::graph_unknown_port, "it has no input '{}'{}", input.name, suggest(input.name, names));
  }
}

Definition definition_for_body(const Unit& body, bool repeats) {
  if (std::max(body.inputs.size() + 1, body.outputs.size()) > max_ports)
    refuse(codes::graph_limit, "a subgraph may have {} inputs and {} outputs", max_ports - 1, max_ports);
  Definition definition;
  if (repeats) definition.inputs.push_back({"count", Takes::fixed, int_shape, false, {int_shape, {4}}});
  for (const std::uint32_t input : body.inputs) {
    const Node& node = body.graph.nodes[input];
    if (!repeats || (node.id != "index" && node.id != "count"))
      definition.inputs.push_back(port_for(node, body.steps[input]));
  }
  for (const std::uint32_t output : body.outputs) {
    const std::string& name = body.graph.nodes[output].id;
    if (!repeats || name != "stop") definition.outputs.push_back({name, output});
  }
  return definition;
}

}  // namespace kiln::graph
