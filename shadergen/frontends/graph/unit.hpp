// A graph and its subgraphs with every name resolved, so that compiling compares no strings.
#pragma once

#include <map>

#include "shadergen/base/refusal.hpp"
#include "shadergen/frontends/graph/evaluator.hpp"

namespace kiln::graph {

struct Unit;

/// What feeds an input: a link, a value, or with neither the port's implied node.
struct InputSource {
  static constexpr std::uint32_t no_link = 0xFFFF'FFFF;

  std::uint32_t node = no_link;
  std::uint32_t output = 0;
  LiteralValue value;
};

/// A node, with its type, settings and links resolved.
struct Step {
  /// Of its type, and null if that is unknown.
  const Definition* type = nullptr;
  /// The type's, or its own where its settings decide its ports. Null when they cannot be told.
  const Definition* definition = nullptr;
  std::vector<InputSource> inputs;
  /// Where its outputs start among the unit's values. It has a value there even if it has no output.
  std::uint32_t first_value = 0;
  NodeSettings settings;
  bool colour = false;
  /// A subgraph's or a repeat's.
  const Unit* body = nullptr;
  /// A subgraph input's place among its unit's.
  std::uint32_t argument = 0;
  std::optional<ParameterHint::Range> range;
  std::unique_ptr<Definition> own;
  std::optional<Diagnostic> fault;
};

/// A sink's formula has a value, which only its thumbnail shows.
inline bool has_outputs(const Step& step) {
  return step.definition != nullptr && step.type->role != Role::sink &&
         step.type->role != Role::subgraph_output;
}

/// One graph file: the root or a subgraph.
struct Unit {
  std::filesystem::path file;
  Graph graph;
  /// One for each node.
  std::vector<Step> steps;
  /// Each step after those that feed it. Those that no effect needs come last, so they cannot change the
  /// code.
  std::vector<std::uint32_t> order;
  std::uint32_t value_count = 0;
  /// The steps that are a subgraph's ports.
  std::vector<std::uint32_t> inputs;
  std::vector<std::uint32_t> outputs;
  /// Of its subgraphs.
  int depth = 0;
  /// Whether loading found fault with any step.
  bool is_faulty = false;

  // The graph's settings, and what is wrong with them.
  std::uint32_t set = 0;
  std::array<std::uint32_t, 3> workgroup{};
  bool tweakable = false;
  /// A step for each tile, or InputSource::no_link.
  std::optional<std::vector<std::uint32_t>> thumbnails;
  std::optional<Diagnostic> fault;
};

struct Loaded {
  Definitions definitions;
  Unit root;
  std::vector<std::unique_ptr<Unit>> subgraphs;
  /// Whether each is on by default.
  std::map<std::string, bool, std::less<>> switches;
};

/// Resolves `loaded.root.graph`, reading the subgraphs that it names.
void load(Loaded& loaded, const CompileOptions& options);

// The parts of loading that concern one node alone. Each throws a Refusal.

void check_setting_names(std::span<const Property> settings, const std::vector<std::string>& valid);
/// Null if it is absent.
const Property* setting_of(std::span<const Property> settings, std::string_view name, Property::Form form);
std::uint32_t whole_number(const Property& setting, std::size_t at, std::uint32_t least, std::uint32_t most);
void read_settings(const Node& node, Step& step);
/// Leaves links to the caller.
void read_values(const Node& node, Step& step);
/// The ports that a subgraph or a repeat node gets from its body.
Definition definition_for_body(const Unit& body, bool repeats);

}  // namespace kiln::graph
