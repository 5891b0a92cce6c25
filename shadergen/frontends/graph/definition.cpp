#include "shadergen/frontends/graph/definition.hpp"

#include <algorithm>
#include <charconv>

#include "shadergen/base/error.hpp"
#include "shadergen/base/refusal.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/frontends/graph/evaluator.hpp"

namespace kiln::graph {
namespace {

/// In the order of Type.
constexpr std::array type_shapes{TermType{}, bool_shape, int_shape, float_shape,
                                 vec2_shape, vec3_shape, vec4_shape};

void read_fallback(std::span<const std::string_view> words, const Definitions& known, InputPort& port) {
  port.fallback.shape = {port.takes == InputPort::Takes::fixed ? port.shape.scalar : Scalar::f32};
  if (words.empty()) return;
  if (const Definition* node = find_definition(known, words[0]); node != nullptr && is_callable(*node)) {
    port.implied = node;
    port.fallback = {};
    return;
  }
  if (words.size() > 4 ||
      (port.takes == InputPort::Takes::fixed && words.size() > 1 && words.size() != port.shape.rows))
    refuse(codes::graph_definition, "the default of '{}' has the wrong number of components", port.name);
  port.fallback.shape.rows = static_cast<std::uint8_t>(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i] == "true" ? "1" : words[i] == "false" ? "0" : words[i];
    if (read_number(word, port.fallback.numbers[i]) != word.size())
      refuse(codes::graph_definition, "the default of '{}' is neither numbers nor a node", port.name);
  }
}

/// "[TYPE] NAME [= DEFAULT]"
InputPort read_port(std::string_view text, const Definitions& known) {
  const std::size_t equals = std::min(text.find('='), text.size());
  const std::vector<std::string_view> head = split(text.substr(0, equals), ' ');
  InputPort port;
  if (head.size() == 2 && head[0] == "color") {
    port = {.takes = InputPort::Takes::colour, .colour = true};
  } else if (head.size() == 2 && (head[0] == "anything" || head[0] == "declared")) {
    port.takes = head[0] == "anything" ? InputPort::Takes::anything : InputPort::Takes::declared;
  } else if (head.size() != 1 && (head.size() != 2 || !read_type(head[0], port))) {
    refuse(codes::graph_definition, "'{}' is not an input such as 'float amount = 0.5'", text);
  }
  port.name = head.back();
  if (!is_identifier(port.name)) refuse(codes::graph_definition, "'{}' cannot name an input", port.name);
  read_fallback(split(text.substr(std::min(equals + 1, text.size())), ' '), known, port);
  return port;
}

void build_body(Definition& helper) {
  Terms& terms = helper.body.emplace();
  std::vector<TermId> arguments;
  arguments.reserve(helper.inputs.size());
  for (const InputPort& port : helper.inputs)
    arguments.push_back(terms.make(Action::argument, port.shape, {}, arguments.size()));
  Interface unused;
  Evaluator evaluator(terms, unused, {});
  evaluator.run_formula(helper, arguments, {&helper.body_result, 1});
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    if (end > start) pieces.push_back(text.substr(start, end - start));
  }
  return pieces;
}

const Definition* find_definition(const Definitions& definitions, std::string_view name) {
  const auto found =
      std::ranges::find_if(definitions, [&](const auto& one) { return one->text.name == name; });
  return found != definitions.end() ? found->get() : nullptr;
}

std::vector<std::string> public_node_names(const Definitions& definitions) {
  std::vector<std::string> names;
  for (const auto& definition : definitions) {
    if (!definition->is_helper()) names.push_back(definition->text.name);
  }
  return names;
}

const Definition* find_by_alias(const Definitions& definitions, std::string_view name) {
  const auto fold = [](std::string_view text) {
    std::string folded = fold_name(text);
    std::erase(folded, ' ');
    return folded;
  };
  const std::string wanted = fold(name);
  for (const auto& definition : definitions) {
    if (std::ranges::count(split(definition->text.aliases, ','), wanted, fold) != 0) return definition.get();
  }
  return nullptr;
}

bool is_callable(const Definition& definition) {
  return definition.role == Role::plain && definition.settings.empty();
}

bool read_type(std::string_view name, InputPort& port) {
  constexpr std::array<std::string_view, 8> names{"bool", "int",  "float",  "vec2",
                                                  "vec3", "vec4", "color3", "color4"};
  const auto at = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (at == names.size()) return false;
  port.takes = InputPort::Takes::fixed;
  port.colour = name.starts_with("color");
  port.shape = type_shapes[port.colour ? at - 1 : at + 1];
  return true;
}

std::size_t read_number(std::string_view text, double& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} ? static_cast<std::size_t>(end - text.data()) : 0;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_character);
}

TermType shape_of(Type type) { return type_shapes[static_cast<std::size_t>(type) % type_shapes.size()]; }

Type type_of(TermType shape) {
  return static_cast<Type>((std::ranges::find(type_shapes, shape) - type_shapes.begin()) %
                           std::ssize(type_shapes));
}

Definition define(NodeDefinition text, const Definitions& known, Author author) {
  Definition definition{.text = std::move(text)};
  for (const std::string_view piece : split(definition.text.inputs, ',')) {
    InputPort port = read_port(piece, known);
    if (std::ranges::count(definition.inputs, port.name, &InputPort::name) != 0)
      refuse(codes::graph_definition, "two inputs are named '{}'", port.name);
    definition.inputs.push_back(std::move(port));
  }
  if (definition.inputs.size() > max_ports)
    refuse(codes::graph_limit, "a node may have {} inputs", max_ports);
  if (definition.text.emit) {
    definition.outputs.push_back({"out"});
  } else if (author != Author::kiln || !definition.text.formula.empty()) {
    parse_formula(definition.text.formula, known, author, definition);
  }
  if (definition.is_helper()) build_body(definition);
  return definition;
}

Library::Library() : definitions_(standard_definitions()) {}

Result<void> Library::add(NodeDefinition node) {
  const std::string name = node.name;
  try {
    if (!is_identifier(name) || name.starts_with('_'))
      refuse(codes::graph_definition, "a name starts with a letter, and has only letters, digits and '_'");
    const Definition* namesake = find_definition(definitions_, name);
    if (namesake != nullptr &&
        (namesake != find_definition(standard_definitions(), name) || !is_callable(*namesake)))
      refuse(codes::graph_definition, "the name is taken");
    definitions_.push_back(std::make_shared<Definition>(define(std::move(node), definitions_, Author::host)));
    // Formulas that call the standard node go on doing so, and the standard definitions keep it alive.
    std::erase_if(definitions_, [&](const auto& one) { return one.get() == namesake; });
    return {};
  } catch (const Refusal& refusal) {
    return fail(codes::graph_definition,
                fmt::format("cannot add the node '{}': {}", name, refusal.diagnostic.message));
  }
}

std::vector<const NodeDefinition*> Library::nodes() const {
  std::vector<const NodeDefinition*> nodes;
  for (const auto& definition : definitions_) {
    if (!definition->is_helper()) nodes.push_back(&definition->text);
  }
  return nodes;
}

}  // namespace kiln::graph
