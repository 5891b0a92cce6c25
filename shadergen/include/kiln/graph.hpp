// Shader graphs, which docs/graphs.md describes. `kiln::compile` and the runtime take a .graph.json as they
// take any shader. This header is for hosts that add nodes, make graphs in memory or edit them.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/compile.hpp>
#include <kiln/emit/types.hpp>

namespace kiln::graph {

// What a file holds. These keep whatever they do not understand, so that saving loses nothing.

enum class Kind : std::uint8_t { fragment, surface, compute, subgraph };

/// A setting or an input. As an input, text is a link: "node", or "node.output".
struct Property {
  enum class Form : std::uint8_t { numbers, boolean, text, json };

  std::string name;
  Form form = Form::numbers;
  /// A boolean is one number, 0 or 1.
  std::vector<double> numbers;
  /// For Form::json, any other value as JSON.
  std::string text;

  bool operator==(const Property&) const = default;
};

struct Node {
  /// Unique in its graph, and without a dot.
  std::string id;
  std::string type;
  std::vector<Property> settings;
  std::vector<Property> inputs;
  /// Where an editor shows it.
  std::optional<std::array<float, 2>> at;
  /// In the file that it was read from, or 0.
  std::uint32_t line = 0;
};

/// A titled box that an editor draws behind nodes. It changes nothing in the shader.
struct Frame {
  std::string title;
  /// Its top left corner.
  std::array<float, 2> at{};
  std::array<float, 2> size{};
  std::vector<Property> settings;
};

struct Graph {
  Kind kind = Kind::fragment;
  std::vector<Property> settings;
  std::vector<Node> nodes;
  std::vector<Frame> frames;
};

/// The property of that name, or null.
[[nodiscard]] const Property* find(std::span<const Property> properties, std::string_view name);

/// Checks the form alone: unknown nodes and broken links pass. `file` is only named in errors.
[[nodiscard]] Result<Graph> parse(std::string_view text, const std::filesystem::path& file = {});
/// One line to a node, in the oldest version that can hold the graph. Parsing the text and formatting it
/// again gives the same text.
[[nodiscard]] std::string format(const Graph& graph);
[[nodiscard]] Result<Graph> read(const std::filesystem::path& file);
/// Replaces the file whole, or leaves it alone.
[[nodiscard]] Result<void> write(const std::filesystem::path& file, const Graph& graph);

// The kinds of node.

/// What a port carries. `any` is for one that takes several types, or whose type an error hides.
enum class Type : std::uint8_t { any, boolean, integer, real, vec2, vec3, vec4 };

struct NodeDefinition {
  std::string name;
  std::string category;
  std::string summary;
  /// As in "in, float amount = 0.5, vec2 texcoord = texcoord".
  std::string inputs;
  /// In the expression node's language.
  std::string formula;
  /// Takes the formula's place. It gets the inputs in order, and returns the output `out`, of type `result`,
  /// where `any` means that of the untyped inputs. It must have no side effects, and may run on any thread.
  std::function<emit::Value(emit::Emitter&, std::span<const emit::Value>)> emit;
  Type result = Type::any;
  /// Other names by which the editor's search finds it, as in "Lerp, Blend".
  std::string aliases;
};

struct Definition;

/// The standard nodes, and those that a host adds. Give it to CompileOptions or RuntimeDesc as `graph_nodes`.
class Library {
 public:
  Library();

  /// Its formula may call the nodes that are there already. It may take the place of a standard node that has
  /// no settings, so that a later Kiln's new nodes never clash with a host's. Fails with "graph-definition".
  [[nodiscard]] Result<void> add(NodeDefinition node);
  /// In the order of their adding. They last as long as the library.
  [[nodiscard]] std::vector<const NodeDefinition*> nodes() const;

 private:
  friend class Program;
  std::vector<std::shared_ptr<const Definition>> definitions_;
};

// Compiling.

struct Port {
  std::string name;
  /// An input's declared type, or an output's inferred one.
  Type type = Type::any;
  bool colour = false;
  bool linkable = true;
  /// What an input holds while it has no link: a value, or else the output of the node type `implied`.
  std::vector<double> value;
  std::string implied;
};

/// All that an editor needs to draw a node.
struct NodeReport {
  /// Null for an unknown type.
  const NodeDefinition* definition = nullptr;
  std::vector<std::string> settings;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  /// Empty when the node itself is sound.
  std::string error;
};

/// A static switch, which the define of its name sets.
struct Switch {
  std::string name;
  bool on = false;

  bool operator==(const Switch&) const = default;
};

/// A legal module that has been neither validated nor reflected.
struct Code {
  std::vector<std::uint32_t> words;
  std::vector<ParameterHint> hints;
};

struct Loaded;

/// A graph with its names resolved and its subgraphs read. Any number of threads may use one.
class Program {
 public:
  /// Subgraphs are sought beside `file`, then in the include folders. Faults wait for the calls below.
  Program(Graph graph, const std::filesystem::path& file, const CompileOptions& options = {});

  /// These two take the target, and the defines that set static switches.
  [[nodiscard]] Result<Code> emit(const CompileOptions& options = {}) const;
  [[nodiscard]] Result<Shader> build(const CompileOptions& options = {}) const;

  /// Its subgraphs' too, by name.
  [[nodiscard]] std::vector<Switch> switches() const;
  /// One for each node, in the graph's order. They last as long as the program.
  [[nodiscard]] std::vector<NodeReport> describe() const;

 private:
  std::shared_ptr<const Loaded> loaded_;
};

/// Feeds a surface graph from the attributes position, normal, uv and colour, at locations 0 to 3, and the
/// push constant `mat4 view_projection`.
[[nodiscard]] Result<Shader> surface_vertex_shader(const Target& target);

}  // namespace kiln::graph
