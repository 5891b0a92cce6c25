// What drivers do with a sum or a product once they know one of its operands, each of which changes its
// rounding.
#pragma once

#include "shadergen/passes/instrument/twin/traits.hpp"

namespace kiln::instrument {

class DriverFolds {
 public:
  using Node = FlowGraph::Node;

  DriverFolds(const FlowGraph& graph, const Traits& traits) : graph_(graph), traits_(traits) {}

  /// Whether it is a sum or a product with nothing to be folded with. It then rounds alike, wherever its
  /// number comes from.
  [[nodiscard]] bool stands_alone(Node node) const;

  /// x + a < b becomes x < b - a, if nothing else uses the sum.
  [[nodiscard]] std::optional<Node> comparison_that_absorbs(Node node) const;

  /// (x * a) * b becomes x * (a * b). Then x * a has one user fewer, and is fused with its others
  /// differently.
  [[nodiscard]] bool disturbs_sensitive_input(Node node) const;

 private:
  [[nodiscard]] bool is_plain_term(Node product) const;
  [[nodiscard]] std::optional<std::vector<Node>> sums_around(Node product) const;
  [[nodiscard]] bool share_a_factor(Node product, Node term) const;

  const FlowGraph& graph_;
  const Traits& traits_;
};

}  // namespace kiln::instrument
