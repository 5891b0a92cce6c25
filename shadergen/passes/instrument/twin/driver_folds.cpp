#include "shadergen/passes/instrument/twin/driver_folds.hpp"

namespace kiln::instrument {

bool DriverFolds::stands_alone(Node node) const {
  using enum Traits::Trait;
  if (traits_.has(node, duplicate | is_known)) return false;
  // Chains of sums, and chains of products, are reordered to bring their constants together. (x + a) * b
  // becomes x * b + a * b.
  if (traits_.rounding(node) == Rounding::sum)
    return !traits_.input_has(node, is_sum) && !traits_.has(node, feeds_sum | feeds_multiple);
  return traits_.rounding(node) == Rounding::product && !traits_.input_has(node, is_product | is_offset) &&
         !traits_.has(node, feeds_product) && is_plain_term(node);
}

/// The chains of sums that take the product. Nothing if they are long, or go on through a branch or a loop.
std::optional<std::vector<FlowGraph::Node>> DriverFolds::sums_around(Node product) const {
  constexpr std::size_t longest = 16;
  std::vector<Node> chain{product};
  const auto follow = [&](std::span<const FlowGraph::Edge> edges, FlowGraph::Bits goes_on) {
    return edges.size() <= longest && std::ranges::all_of(edges, [&](const FlowGraph::Edge& edge) {
             if (traits_.rounding(edge.node) != Rounding::sum)
               return traits_.rounding(edge.node) != Rounding::exact || !traits_.has(edge.node, goes_on);
             if (std::ranges::count(chain, edge.node) == 0) chain.push_back(edge.node);
             return chain.size() <= longest;
           });
  };
  for (std::size_t at = 0; at < chain.size(); ++at) {
    if (!follow(graph_.users(chain[at]), Traits::feeds_sum)) return std::nullopt;
    if (at != 0 && !follow(graph_.inputs(chain[at]), Traits::is_sum)) return std::nullopt;
  }
  chain.erase(chain.begin());
  return chain;
}

bool DriverFolds::share_a_factor(Node product, Node term) const {
  const auto is_factor = [&](Node node) {
    return std::ranges::any_of(graph_.inputs(product), [&](const FlowGraph::Edge& factor) {
      return traits_.value_number(factor.node) == traits_.value_number(node);
    });
  };
  // A sum's known term is no factor, though it may have the same value.
  if (!traits_.has(term, Traits::varies)) return false;
  return is_factor(term) || (traits_.has(term, Traits::is_product) &&
                             std::ranges::any_of(graph_.inputs(term), is_factor, &FlowGraph::Edge::node));
}

/// x * a + x becomes x * (a + 1), x * a + y * a becomes (x + y) * a, and a known factor is multiplied into a
/// sum.
bool DriverFolds::is_plain_term(Node product) const {
  const std::optional<std::vector<Node>> sums = sums_around(product);
  return sums && std::ranges::none_of(*sums, [&](Node sum) {
           return traits_.has(sum, Traits::feeds_multiple) ||
                  std::ranges::any_of(graph_.inputs(sum), [&](const FlowGraph::Edge& term) {
                    return term.node != product && share_a_factor(product, term.node);
                  });
         });
}

std::optional<FlowGraph::Node> DriverFolds::comparison_that_absorbs(Node node) const {
  const std::span<const FlowGraph::Edge> users = graph_.users(node);
  if (!traits_.has(node, Traits::is_offset) || users.size() != 1) return std::nullopt;
  const Node user = users.front().node;
  const bool absorbs = traits_.rounding(user) == Rounding::jump && traits_.input_has(user, Traits::is_known);
  return absorbs ? std::optional(user) : std::nullopt;
}

bool DriverFolds::disturbs_sensitive_input(Node node) const {
  const bool adds = traits_.rounding(node) == Rounding::sum;
  return traits_.input_has(node, adds ? Traits::is_sensitive_offset : Traits::is_sensitive_multiple);
}

}  // namespace kiln::instrument
