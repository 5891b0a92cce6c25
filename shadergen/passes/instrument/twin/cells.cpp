#include "shadergen/passes/instrument/twin/cells.hpp"

#include <utility>

namespace kiln::instrument {

Cells::Cell Cells::add(Node content, bool is_global) {
  const std::uint32_t added_at = is_global ? 0 : time_;
  cells_.push_back({content, added_at, added_at});
  return size() - 1;
}

Cells::Change& Cells::change_of(Cell cell, Construct& construct) {
  State& state = cells_[cell];
  if (state.change.opened_at != construct.opened_at) {
    const Node merge = graph_.add({FlowGraph::Kind::merge});
    graph_.connect(state.content, merge);
    if (construct.condition) graph_.connect(*construct.condition, merge, FlowGraph::condition);
    const ChangeRef next{construct.opened_at, static_cast<std::uint32_t>(construct.changes.size())};
    construct.changes.push_back({cell, state.content, merge, std::exchange(state.change, next)});
  }
  return construct.changes[state.change.position];
}

/// A loop may store to the cell further on, so its first use in each loop goes through that loop's merge.
void Cells::touch(Cell cell) {
  const std::uint32_t touched_at = std::exchange(cells_[cell].touched_at, time_);
  std::size_t depth = constructs_.size();
  while (depth > 0 && constructs_[depth - 1].opened_at > touched_at) --depth;
  for (; depth < constructs_.size(); ++depth) {
    if (constructs_[depth].is_loop) cells_[cell].content = change_of(cell, constructs_[depth]).merge;
  }
}

Cells::Node Cells::read(Cell cell) {
  touch(cell);
  return cells_[cell].content;
}

void Cells::write(Cell cell, Node content) {
  touch(cell);
  if (!constructs_.empty() && constructs_.back().opened_at > cells_[cell].added_at) {
    Change& change = change_of(cell, constructs_.back());
    change.is_written = true;
    graph_.connect(content, change.merge);
    if (constructs_.back().is_loop) graph_[change.merge].kind = FlowGraph::Kind::carried;
  }
  cells_[cell].content = content;
}

void Cells::rewind() {
  for (const Change& change : constructs_.back().changes) cells_[change.cell].content = change.before;
}

void Cells::join() {
  for (const Change& change : constructs_.back().changes) cells_[change.cell].content = change.merge;
}

void Cells::close() {
  rewind();
  const std::vector<Change> changes = std::move(constructs_.back().changes);
  constructs_.pop_back();
  for (const Change& change : changes) {
    cells_[change.cell].change = change.outer;
    if (change.is_written) write(change.cell, change.merge);
  }
}

}  // namespace kiln::instrument
