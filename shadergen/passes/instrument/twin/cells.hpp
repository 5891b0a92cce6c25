// What each scalar of each variable holds, during one walk over structured control flow.
#pragma once

#include <optional>

#include "shadergen/passes/instrument/twin/flow_graph.hpp"

namespace kiln::instrument {

/// After a construct, a cell may hold what it held before, or anything that was stored within. That covers
/// every break, continue and early return without following them.
class Cells {
 public:
  using Node = FlowGraph::Node;
  using Cell = std::uint32_t;

  explicit Cells(FlowGraph& graph) : graph_(graph) {}

  /// Successive calls give successive cells. A global one is older than every open construct.
  Cell add(Node content, bool is_global);
  [[nodiscard]] Cell size() const { return static_cast<Cell>(cells_.size()); }

  Node read(Cell cell);
  void write(Cell cell, Node content);
  /// For a cell that is never written.
  [[nodiscard]] Node peek(Cell cell) const { return cells_[cell].content; }

  void open_selection(std::optional<Node> condition) { constructs_.push_back({++time_, false, condition}); }
  void open_loop() { constructs_.push_back({++time_, true}); }
  /// For an `else`: the cells are as they were when the innermost construct opened.
  void rewind();
  /// For a place that several paths in the innermost construct lead to.
  void join();
  void close();

 private:
  /// A position in a construct's list of changes.
  struct ChangeRef {
    /// When that construct opened, or 0 for none.
    std::uint32_t opened_at = 0;
    std::uint32_t position = 0;
  };
  struct State {
    Node content = 0;
    std::uint32_t added_at = 0;
    std::uint32_t touched_at = 0;
    /// In the innermost construct that has one.
    ChangeRef change;
  };
  struct Change {
    Cell cell = 0;
    Node before = 0;
    Node merge = 0;
    ChangeRef outer;
    bool is_written = false;
  };
  struct Construct {
    std::uint32_t opened_at = 0;
    bool is_loop = false;
    std::optional<Node> condition;
    std::vector<Change> changes;
  };

  void touch(Cell cell);
  Change& change_of(Cell cell, Construct& construct);

  FlowGraph& graph_;
  std::vector<State> cells_;
  std::vector<Construct> constructs_;
  /// Counts the constructs that have opened.
  std::uint32_t time_ = 0;
};

}  // namespace kiln::instrument
