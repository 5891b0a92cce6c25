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

/// Version 2 added frames and the setting "preview".
constexpr int newest_version = 2;
constexpr std::size_t max_nodes = 100'000;
constexpr std::size_t max_frames = 10'000;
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

/// Nothing, unless it is [x, y] and within reach.
std::optional<std::array<float, 2>> point_from(const Json& value) {
  const std::vector<double> numbers = property_from(value).numbers;
  if (numbers.size() != 2 || std::max(std::abs(numbers[0]), std::abs(numbers[1])) > farthest_position)
    return std::nullopt;
  return std::array{static_cast<float>(numbers[0]), static_cast<float>(numbers[1])};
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
      node.at = point_from(item);
      if (!node.at)
        return malformed(item, fmt::format(R"(the "at" of node '{}' must be [x, y], within 1e7)", node.id));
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

Result<Frame> frame_from(const Json& object) {
  const Json* title = member_of(object, "title");
  const Json* at = member_of(object, "at");
  const Json* size = member_of(object, "size");
  if (at == nullptr || size == nullptr || (title != nullptr && title->form != Json::Form::string)) {
    return malformed(object,
                     R"(a frame is an object such as {"title": "Rust", "at": [0, 0], "size": [400, 300]})");
  }
  const auto corner = point_from(*at);
  const auto sides = point_from(*size);
  if (!corner) return malformed(*at, R"(the "at" of a frame must be [x, y], within 1e7)");
  if (!sides || std::ranges::min(*sides) <= 0)
    return malformed(*size, R"(the "size" of a frame must be [width, height], above 0 and within 1e7)");
  Frame frame{title != nullptr ? title->text : "", *corner, *sides};
  for (const Json& item : object.items) {
    if (&item != title && &item != at && &item != size) frame.settings.push_back(property_from(item));
  }
  return frame;
}

Result<std::vector<Frame>> frames_from(const Json& list) {
  if (list.form != Json::Form::array) return malformed(list, R"(a graph's "frames" must be a list)");
  if (list.items.size() > max_frames)
    return fail(codes::graph_limit, fmt::format("a graph may have {} frames", max_frames), {}, list.line);
  std::vector<Frame> frames;
  for (const Json& item : list.items) {
    KILN_TRY(frames.emplace_back(), frame_from(item));
  }
  return frames;
}

Result<Graph> graph_from(const Json& root) {
  const Json* version = member_of(root, "version");
  const Json* kind = member_of(root, "kind");
  const Json* nodes = member_of(root, "nodes");
  if (version == nullptr || version->form != Json::Form::number)
    return malformed(root, R"(a graph is an object with "version": 1)");
  if (version->number != 1 && version->number != newest_version) {
    return fail(
        codes::graph_version,
        fmt::format("the graph has version {}, and this Kiln reads up to {}", version->text, newest_version),
        {}, version->line);
  }
  const auto* name = kind != nullptr ? std::ranges::find(kind_names, kind->text) : kind_names.end();
  if (name == kind_names.end()) {
    return malformed(kind != nullptr ? *kind : root,
                     R"(a graph's "kind" is "fragment", "surface", "compute" or "subgraph")");
  }
  if (nodes == nullptr || nodes->form != Json::Form::array)
    return malformed(nodes != nullptr ? *nodes : root, R"(a graph needs a list of "nodes")");

  Graph graph{.kind = static_cast<Kind>(name - kind_names.begin())};
  const Json* frames = member_of(root, "frames");
  // To version 1 it is a key like any other, which may hold anything and must be kept.
  if (frames != nullptr && version->number == 1 && !frames_from(*frames)) frames = nullptr;
  for (const Json& item : root.items) {
    if (&item != version && &item != kind && &item != nodes && &item != frames)
      graph.settings.push_back(property_from(item));
  }
  KILN_TRY(graph.nodes, nodes_from(*nodes));
  if (frames != nullptr) {
    KILN_TRY(graph.frames, frames_from(*frames));
  }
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

std::string spell_point(const std::array<float, 2>& point) {
  return fmt::format("[{}, {}]", point[0] + 0.0F, point[1] + 0.0F);
}

std::string spell_node(const Node& node) {
  std::string text = fmt::format(R"({{"id": {}, "type": {})", quote_json(node.id), quote_json(node.type));
  for (const Property& setting : node.settings) text += ", " + spell_property(setting);
  for (const Property& input : node.inputs)
    text += (&input == node.inputs.data() ? R"(, "inputs": {)" : ", ") + spell_property(input);
  if (!node.inputs.empty()) text += "}";
  if (node.at) text += R"(, "at": )" + spell_point(*node.at);
  return text + "}";
}

std::string spell_frame(const Frame& frame) {
  std::string text = R"({"title": )" + quote_json(frame.title);
  for (const Property& setting : frame.settings) text += ", " + spell_property(setting);
  return text + fmt::format(R"(, "at": {}, "size": {}}})", spell_point(frame.at), spell_point(frame.size));
}

/// An item to a line.
template <class Item>
std::string spell_list(const char* key, const std::vector<Item>& items, std::string (*spell)(const Item&)) {
  std::string text = fmt::format("  \"{}\": [\n", key);
  for (const Item& item : items) text += "    " + spell(item) + (&item == &items.back() ? "\n" : ",\n");
  return text + "  ]";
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
  const int version = !graph.frames.empty() || find(graph.settings, "preview") != nullptr ? 2 : 1;
  std::string text = fmt::format("{{\n  \"version\": {},\n  \"kind\": \"{}\",\n", version,
                                 kind_names[static_cast<std::size_t>(graph.kind)]);
  for (const Property& setting : graph.settings) text += "  " + spell_property(setting) + ",\n";
  text += spell_list("nodes", graph.nodes, spell_node);
  if (!graph.frames.empty()) text += ",\n" + spell_list("frames", graph.frames, spell_frame);
  return text + "\n}\n";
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
