// Which scalar is computed from which, as a driver sees it once it has inlined every call and turned
// variables into values.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shadergen/spirv/instruction.hpp"

namespace kiln::instrument {

class FlowGraph {
 public:
  using Node = std::uint32_t;

  enum class Kind : std::uint8_t {
    /// The first nodes are the module's numbers, in their order.
    number,
    /// Any other value that the driver knows.
    constant,
    /// What lies outside the invocation. Its inputs are what the invocation stores there.
    memory,
    /// One of its inputs.
    merge,
    /// A merge that a loop carries from one iteration to the next.
    carried,
    operation,
    /// The rest only consume their inputs.
    index,
    branch,
    loop_test,
    output,
    position,
  };

  struct Value {
    Kind kind = Kind::operation;
    bool is_float = false;
    spirv::Op op = spirv::Op::Nop;
    /// For an OpExtInst of GLSL.std.450.
    spirv::GlslStd450 function{};
    /// For a branch: the operations that it governs, in all the calls of its function.
    std::uint32_t weight = 0;
  };

  struct Edge {
    /// The one at the far end.
    Node node = 0;
    /// Which of the user's operands it is, from 0, or `condition`.
    std::uint32_t operand = 0;
  };
  /// The input that chooses among a merge's others.
  static constexpr std::uint32_t condition = ~std::uint32_t{0};

  Node add(const Value& value) {
    values_.push_back(value);
    return size() - 1;
  }
  void connect(Node input, Node user, std::uint32_t operand = 0) { links_.push_back({input, user, operand}); }
  /// Drops the edges of whatever reaches no branch, output or memory, and sorts the rest for look-up.
  void seal();

  [[nodiscard]] Node size() const { return static_cast<Node>(values_.size()); }
  [[nodiscard]] std::size_t edge_count() const { return links_.size(); }
  Value& operator[](Node node) { return values_[node]; }
  const Value& operator[](Node node) const { return values_[node]; }

  /// Whether the node's value may be that of this operand, but perhaps for its sign.
  [[nodiscard]] bool hands_on(Node node, std::uint32_t operand) const;

  /// The rest is for a sealed graph.
  [[nodiscard]] std::span<const Edge> inputs(Node node) const { return inputs_.of(node); }
  [[nodiscard]] std::span<const Edge> users(Node node) const { return users_.of(node); }
  /// By node, a label that it shares with just those on a cycle with it. Paths through memory do not count.
  [[nodiscard]] std::vector<Node> cycles() const;

  using Bits = std::uint32_t;
  /// Adds `pass(from, edge)` to the bits of the node at each edge's far end, until nothing changes. `edges`
  /// is `inputs` or `users`.
  template <class Pass>
  void flood(std::vector<Bits>& bits, std::span<const Edge> (FlowGraph::*edges)(Node) const,
             const Pass& pass) const {
    std::vector<Node> waiting;
    for (Node node = 0; node < size(); ++node) {
      if (bits[node] != 0) waiting.push_back(node);
    }
    while (!waiting.empty()) {
      const Node node = waiting.back();
      waiting.pop_back();
      for (const Edge& edge : (this->*edges)(node)) {
        const Bits added = pass(node, edge) & ~bits[edge.node];
        bits[edge.node] |= added;
        if (added != 0) waiting.push_back(edge.node);
      }
    }
  }

 private:
  struct Link {
    Node input;
    Node user;
    std::uint32_t operand;
  };
  struct Adjacency {
    [[nodiscard]] std::span<const Edge> of(Node node) const {
      return std::span(edges).subspan(starts[node], starts[node + 1] - starts[node]);
    }

    std::vector<std::uint32_t> starts;
    std::vector<Edge> edges;
  };

  [[nodiscard]] Adjacency adjacency(Node Link::* near, Node Link::* far) const;
  [[nodiscard]] std::vector<Node> post_order() const;

  std::vector<Value> values_;
  std::vector<Link> links_;
  Adjacency inputs_;
  Adjacency users_;
};

}  // namespace kiln::instrument
