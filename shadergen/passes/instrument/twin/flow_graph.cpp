#include "shadergen/passes/instrument/twin/flow_graph.hpp"

#include <numeric>
#include <utility>

namespace kiln::instrument {

FlowGraph::Adjacency FlowGraph::adjacency(Node Link::* near, Node Link::* far) const {
  Adjacency result{std::vector<std::uint32_t>(values_.size() + 2), std::vector<Edge>(links_.size())};
  for (const Link& link : links_) ++result.starts[link.*near + 2];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  for (const Link& link : links_) result.edges[result.starts[link.*near + 1]++] = {link.*far, link.operand};
  return result;
}

bool FlowGraph::hands_on(Node node, std::uint32_t operand) const {
  const Value& value = values_[node];
  if (value.kind == Kind::merge || value.kind == Kind::carried) return operand != condition;
  return value.op == spirv::Op::FNegate || (value.op == spirv::Op::Select && operand != 0);
}

void FlowGraph::seal() {
  inputs_ = adjacency(&Link::user, &Link::input);
  std::vector<std::uint8_t> is_live(size());
  std::vector<Node> waiting;
  const auto reach = [&](Node node) {
    if (std::exchange(is_live[node], 1) == 0) waiting.push_back(node);
  };
  for (Node node = 0; node < size(); ++node) {
    if (values_[node].kind == Kind::memory || values_[node].kind > Kind::operation) reach(node);
  }
  while (!waiting.empty()) {
    const Node node = waiting.back();
    waiting.pop_back();
    for (const Edge& input : inputs(node)) reach(input.node);
  }
  std::erase_if(links_, [&](const Link& link) { return is_live[link.user] == 0; });
  inputs_ = adjacency(&Link::user, &Link::input);
  users_ = adjacency(&Link::input, &Link::user);
}

std::vector<FlowGraph::Node> FlowGraph::post_order() const {
  std::vector<Node> order;
  std::vector<std::uint8_t> is_seen(size());
  std::vector<std::pair<Node, std::size_t>> path;
  const auto enter = [&](Node node) {
    if (values_[node].kind != Kind::memory && std::exchange(is_seen[node], 1) == 0)
      path.emplace_back(node, 0);
  };
  for (Node root = 0; root < size(); ++root) {
    for (enter(root); !path.empty();) {
      auto& [node, next] = path.back();
      if (next < inputs(node).size()) {
        enter(inputs(node)[next++].node);
      } else {
        order.push_back(node);
        path.pop_back();
      }
    }
  }
  return order;
}

/// Kosaraju's strongly connected components.
std::vector<FlowGraph::Node> FlowGraph::cycles() const {
  const Node none = size();
  std::vector<Node> labels(size(), none);
  for (Node node = 0; node < size(); ++node) {
    if (values_[node].kind == Kind::memory) labels[node] = node;
  }
  std::vector<Node> waiting;
  for (std::vector<Node> roots = post_order(); !roots.empty(); roots.pop_back()) {
    for (waiting.push_back(roots.back()); !waiting.empty();) {
      const Node node = waiting.back();
      waiting.pop_back();
      if (labels[node] != none) continue;
      labels[node] = roots.back();
      for (const Edge& user : users(node)) waiting.push_back(user.node);
    }
  }
  return labels;
}

}  // namespace kiln::instrument
