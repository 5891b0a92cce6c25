// From loaded nodes to terms, and from terms to SPIR-V.
#pragma once

#include "shadergen/frontends/graph/unit.hpp"

namespace kiln::graph {

struct Lowered {
  ShaderSetup setup;
  Terms terms;
  Interface interface;
  /// The outputs of the root's steps.
  std::vector<TermId> values;
  /// For each of the root's steps in their order, the first term that was made after it.
  std::vector<TermId> ends;
  /// By the index of the root's step, in the order of finding. A node that a broken one feeds has none.
  std::vector<std::pair<std::uint32_t, Diagnostic>> faults;
};

/// Goes through every node, used or not, so that all have types and all faults are found.
[[nodiscard]] Lowered lower(const Loaded& loaded, std::span<const Define> defines);

/// "node 'a' (add): ..."
[[nodiscard]] std::string blame_node(const Node& node, const Diagnostic& fault);

/// Writes out the terms that the effects need.
[[nodiscard]] Result<Code> write_module(const Unit& root, const Lowered& lowered,
                                        const CompileOptions& options);

}  // namespace kiln::graph
