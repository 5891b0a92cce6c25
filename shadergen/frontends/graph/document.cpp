// Reads and writes .graph.json files.
#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <fmt/core.h>

#include <kiln/graph.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/graph/json.hpp"

namespace kiln::graph {
namespace {

constexpr int format_version = 1;
constexpr std::size_t max_nodes = 100'000;
constexpr std::size_t max_id_bytes = 255;
constexpr double farthest_position = 1e7;
constexpr std::array<std::string_view, 4> kind_names{"fragment", "surface", "compute", "subgraph"};

auto malformed(const Json& where, std::string message) {
  return fail(codes::graph_format, std::move(message), {}, where.line);
}

const Json* member_of(const Json& object, std::string_view key) {
  const auto found = std::ranges::find(object.items, key, &Json::key);
  return object.form == Json::Form::object && found != object.items.end() ? &*found : nullptr;
}

Property property_from(const Json& value) {
  using enum Json::Form;
  if (value.form == string) return {value.key, Property::Form::text, {}, value.text};
  if (value.form == boolean) return {value.key, Property::Form::boolean, {value.number}};
  if (value.form == number) return {value.key, Property::Form::numbers, {value.number}};
  const auto is_number = [](const Json& item) { return item.form == number; };
  if (value.form != array || value.items.size() < 2 || !std::ranges::all_of(value.items, is_number))
    return {value.key, Property::Form::json, {}, spell_json(value)};
  Property list{value.key};
  for (const Json& item : value.items) list.numbers.push_back(item.number);
  return list;
}

Result<Node> node_from(const Json& object) {
  const Json* id = member_of(object, "id");
  const Json* type = member_of(object, "type");
  if (id == nullptr || id->form != Json::Form::string)
    return malformed(object,
                     R"(a node is an object with a text "id", as in {"id": "uv", "type": "texcoord"})");
  if (id->text.empty() || id->text.size() > max_id_bytes ||
      id->text.find_first_of(std::string_view(".\0", 2)) != std::string::npos) {
    return malformed(object, fmt::format("the id {} must have 1 to {} bytes and no dot",
                                         quote_json(id->text.substr(0, max_id_bytes)), max_id_bytes));
  }
  if (type == nullptr || type->form != Json::Form::string)
    return malformed(object, fmt::format(R"(node '{}' needs a text "type")", id->text));

  Node node{.id = id->text, .type = type->text, .line = object.line};
  for (const Json& item : object.items) {
    if (item.key == "inputs") {
      if (item.form != Json::Form::object)
        return malformed(item, fmt::format(R"(the "inputs" of node '{}' must be an object)", node.id));
      for (const Json& input : item.items) node.inputs.push_back(property_from(input));
    } else if (item.key == "at") {
      const std::vector<double> at = property_from(item).numbers;
      if (at.size() != 2 || std::max(std::abs(at[0]), std::abs(at[1])) > farthest_position)
        return malformed(item, fmt::format(R"(the "at" of node '{}' must be [x, y], within 1e7)", node.id));
      node.at = {static_cast<float>(at[0]), static_cast<float>(at[1])};
    } else if (&item != id && &item != type) {
      node.settings.push_back(property_from(item));
    }
  }
  return node;
}

Result<std::vector<Node>> nodes_from(const Json& list) {
  if (list.items.size() > max_nodes)
    return fail(codes::graph_limit, fmt::format("a graph may have {} nodes", max_nodes), {}, list.line);
  std::vector<Node> nodes;
  nodes.reserve(list.items.size());
  std::unordered_set<std::string_view> ids;
  for (const Json& item : list.items) {
    KILN_TRY(nodes.emplace_back(), node_from(item));
    if (!ids.insert(nodes.back().id).second)
      return malformed(item, fmt::format("two nodes have the id '{}'", nodes.back().id));
  }
  return nodes;
}

Result<Graph> graph_from(const Json& root) {
  const Json* version = member_of(root, "version");
  const Json* kind = member_of(root, "kind");
  const Json* nodes = member_of(root, "nodes");
  if (version == nullptr || version->form != Json::Form::number)
    return malformed(root, fmt::format(R"(a graph is an object with "version": {})", format_version));
  if (version->number != format_version) {
    return fail(
        codes::graph_version,
        fmt::format("the graph has version {}, and this Kiln reads {}", version->text, format_version), {},
        version->line);
  }
  const auto* name = kind != nullptr ? std::ranges::find(kind_names, kind->text) : kind_names.end();
  if (name == kind_names.end()) {
    return malformed(kind != nullptr ? *kind : root,
                     R"(a graph's "kind" is "fragment", "surface", "compute" or "subgraph")");
  }
  if (nodes == nullptr || nodes->form != Json::Form::array)
    return malformed(nodes != nullptr ? *nodes : root, R"(a graph needs a list of "nodes")");

  Graph graph{.kind = static_cast<Kind>(name - kind_names.begin())};
  for (const Json& item : root.items) {
    if (&item != version && &item != kind && &item != nodes) graph.settings.push_back(property_from(item));
  }
  KILN_TRY(graph.nodes, nodes_from(*nodes));
  return graph;
}

std::string spell_property(const Property& property) {
  const std::string key = quote_json(property.name) + ": ";
  if (property.form == Property::Form::json) return key + property.text;
  if (property.form == Property::Form::text) return key + quote_json(property.text);
  if (property.form == Property::Form::boolean)
    return key + (property.numbers == std::vector{1.0} ? "true" : "false");
  std::string list;
  for (const double number : property.numbers) {
    // JSON has no infinity, and reads -0 as 0.
    list += (list.empty() ? "" : ", ") + (std::isfinite(number) ? fmt::format("{}", number + 0.0) : "null");
  }
  return key + (property.numbers.size() == 1 ? list : "[" + list + "]");
}

std::string spell_node(const Node& node) {
  std::string text = fmt::format(R"({{"id": {}, "type": {})", quote_json(node.id), quote_json(node.type));
  for (const Property& setting : node.settings) text += ", " + spell_property(setting);
  for (const Property& input : node.inputs)
    text += (&input == node.inputs.data() ? R"(, "inputs": {)" : ", ") + spell_property(input);
  if (!node.inputs.empty()) text += "}";
  if (node.at) text += fmt::format(R"(, "at": [{}, {}])", (*node.at)[0] + 0.0F, (*node.at)[1] + 0.0F);
  return text + "}";
}

}  // namespace

const Property* find(std::span<const Property> properties, std::string_view name) {
  const auto found = std::ranges::find(properties, name, &Property::name);
  return found != properties.end() ? &*found : nullptr;
}

Result<Graph> parse(std::string_view text, const std::filesystem::path& file) {
  Result<Graph> graph = parse_json(text).and_then(graph_from);
  if (!graph) blame(graph.error(), to_utf8(file));
  return graph;
}

std::string format(const Graph& graph) {
  std::string text = fmt::format("{{\n  \"version\": {},\n  \"kind\": \"{}\",\n", format_version,
                                 kind_names[static_cast<std::size_t>(graph.kind)]);
  for (const Property& setting : graph.settings) text += "  " + spell_property(setting) + ",\n";
  text += "  \"nodes\": [\n";
  for (const Node& node : graph.nodes)
    text += "    " + spell_node(node) + (&node == &graph.nodes.back() ? "\n" : ",\n");
  return text + "  ]\n}\n";
}

Result<Graph> read(const std::filesystem::path& file) {
  KILN_TRY(const std::string text, read_file(file));
  return parse(text, file);
}

Result<void> write(const std::filesystem::path& file, const Graph& graph) {
  const std::string text = format(graph);
  // A graph made in memory may be one that could not be read back.
  KILN_CHECK(parse(text, file));
  return save_file(file, text);
}

}  // namespace kiln::graph
