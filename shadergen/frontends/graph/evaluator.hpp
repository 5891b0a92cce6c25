// Turns one node, given its inputs, into terms.
#pragma once

#include "shadergen/frontends/graph/definition.hpp"

namespace kiln::graph {

/// A node's settings, as far as its formula needs them.
struct NodeSettings {
  /// Of a resource or a static switch.
  std::string name;
  /// These two have no value unless the node gives one.
  TermType as;
  std::string format;
  std::uint32_t location = 0;
};

struct Resource {
  enum class Is : std::uint8_t { texture, cube, image, buffer };

  std::string_view name;
  Is is = Is::texture;
  std::string_view format;
  TermType element;
};

struct Uniform {
  ParameterHint hint;
  TermType shape;
};

/// All that the terms of a graph refer to, used or not.
struct Interface {
  std::vector<Resource> resources;
  std::vector<Uniform> uniforms;
  std::vector<TermId> effects;
};

/// What nodes may ask about the shader that they are part of.
struct ShaderSetup {
  Kind kind = Kind::fragment;
  bool thumbnails = false;
  std::array<std::uint32_t, 3> workgroup{1, 1, 1};
};

class Evaluator {
 public:
  Evaluator(Terms& terms, Interface& interface, ShaderSetup setup)
      : terms_(terms), interface_(interface), setup_(setup) {}

  /// They must outlive the interface.
  void use_settings(const NodeSettings& settings) { settings_ = &settings; }

  /// Fills in the inputs that were left out, and converts all to what their ports take.
  void fit_inputs(const Definition& node, std::span<TermId> inputs);
  /// Fits the inputs too. There may be fewer outputs than the node has.
  void run(const Definition& node, std::span<TermId> inputs, std::span<TermId> outputs);
  void run_formula(const Definition& node, std::span<const TermId> inputs, std::span<TermId> outputs);

 private:
  TermId fit(const InputPort& port, TermId value);
  TermId call_node(const Definition& node, std::span<const TermId> given);
  TermId call_host(const Definition& node, std::span<TermId> inputs);
  TermId execute(const FormulaStep& instruction, std::span<TermId> operands);
  TermId fold(bool sums, TermId count, TermId value);
  TermId call_private(const Intrinsic& function, std::span<const TermId> operands);
  TermId act(const Intrinsic& function, std::span<const TermId> operands);
  std::size_t resource_for(std::string_view name, Resource::Is kind, TermType element);
  /// Nodes pass on only bools, ints, floats and vectors of floats.
  TermId as_output(TermId value);

  Terms& terms_;
  Interface& interface_;
  ShaderSetup setup_;
  const NodeSettings* settings_ = nullptr;
  /// The value of each instruction of each formula in progress.
  std::vector<TermId> values_;
};

}  // namespace kiln::graph
