// A kind of node, with its text parsed.
#pragma once

#include <memory>
#include <optional>

#include <kiln/graph.hpp>

#include "shadergen/frontends/graph/functions.hpp"

namespace kiln::graph {

inline constexpr std::size_t max_ports = 64;

using Definitions = std::vector<std::shared_ptr<const Definition>>;

/// A value written in a graph, or an input's default.
struct LiteralValue {
  /// Scalar::none when there is no value.
  TermType shape;
  std::array<double, 4> numbers{};

  [[nodiscard]] bool exists() const { return shape.scalar != Scalar::none; }
  [[nodiscard]] std::span<const double> span() const { return {numbers.data(), exists() ? shape.rows : 0U}; }
};

struct InputPort {
  enum class Takes : std::uint8_t {
    /// Its `shape`, or what can be coerced to that.
    fixed,
    /// A float or a vector. A node's such inputs must agree in size, unless they are scalars.
    numbers,
    /// A vec3 or a vec4.
    colour,
    anything,
    /// What the node's setting "as" says, or anything without it.
    declared,
  };

  std::string name;
  Takes takes = Takes::numbers;
  TermType shape;
  bool colour = false;
  LiteralValue fallback;
  /// Feeds it in place of a fallback. With neither, a subgraph supplies the value itself.
  const Definition* implied = nullptr;
};

/// One step of a formula. Its operands are earlier steps.
struct FormulaStep {
  /// `sum` and `least` end the loop that their first operand, an `index`, began.
  enum class Does : std::uint8_t { number, input, function, node, swizzle, index, sum, least };

  Does does = Does::number;
  std::vector<std::uint32_t> operands;
  LiteralValue literal;
  std::uint32_t input = 0;
  const Intrinsic* function = nullptr;
  const Definition* node = nullptr;
  std::string letters;
};

struct OutputPort {
  std::string name;
  std::uint32_t instruction = 0;
};

/// What the loader and the lowering must do for a node, beyond evaluating its formula.
enum class Role : std::uint8_t {
  plain,
  /// Has an effect and no output.
  sink,
  parameter,
  static_switch,
  expression,
  subgraph,
  repeat,
  subgraph_input,
  subgraph_output,
};

struct Definition {
  NodeDefinition text;
  Role role = Role::plain;
  std::vector<std::string> settings;
  std::vector<InputPort> inputs;
  std::vector<OutputPort> outputs;
  std::vector<FormulaStep> formula;
  /// A helper becomes a SPIR-V function, which returns the term `body_result`.
  std::optional<Terms> body;
  TermId body_result = 0;

  /// Only the standard nodes can call a helper.
  [[nodiscard]] bool is_helper() const { return text.name.starts_with('_'); }
};

[[nodiscard]] const Definition* find_definition(const Definitions& definitions, std::string_view name);
/// The first that is called so elsewhere, whatever the case, spaces and underscores.
[[nodiscard]] const Definition* find_by_alias(const Definitions& definitions, std::string_view name);
[[nodiscard]] std::vector<std::string> public_node_names(const Definitions& definitions);

/// Whether a formula may call it.
[[nodiscard]] bool is_callable(const Definition& definition);

/// Leaves out empty pieces.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
/// Reads a type as a port's or as the setting "as" spells it: "vec3", "color4". Returns false for any other.
bool read_type(std::string_view name, InputPort& port);
/// Returns the length of the number that the text starts with, or 0.
std::size_t read_number(std::string_view text, double& number);
[[nodiscard]] bool is_identifier(std::string_view text);
[[nodiscard]] TermType shape_of(Type type);
[[nodiscard]] Type type_of(TermType shape);

/// Who wrote a formula decides which names it may use.
enum class Author : std::uint8_t {
  /// May call what starts with an underscore.
  kiln,
  host,
  /// Each name that is new becomes an input.
  user,
};

/// These throw a Refusal.
[[nodiscard]] Definition define(NodeDefinition text, const Definitions& known, Author author);
void parse_formula(std::string_view text, const Definitions& known, Author author, Definition& definition);

[[nodiscard]] const Definitions& standard_definitions();

}  // namespace kiln::graph
