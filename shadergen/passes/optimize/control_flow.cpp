#include "shadergen/passes/optimize/control_flow.hpp"

#include <algorithm>
#include <ranges>

namespace kiln::ssa {
namespace {

void find_reachable_blocks(Function& function, Label entry) {
  for (Block& block : function.blocks) block.is_reachable = false;
  function.blocks[entry].is_reachable = true;
  for (std::vector<Label> pending{entry}; !pending.empty();) {
    const Block& block = function.blocks[pending.back()];
    pending.pop_back();
    for (const Label target : block.targets) {
      if (!function.blocks[target].is_reachable) pending.push_back(target);
      function.blocks[target].is_reachable = true;
    }
  }
}

/// A header must name its merge block and continue target even if nothing leads there. SPIR-V has one form
/// for each: an OpUnreachable, and a branch back to the header.
void empty_unreachable_blocks(Function& function) {
  for (Block& block : function.blocks) {
    if (block.is_reachable) continue;
    block.phis.clear();
    block.code.clear();
    block.targets.clear();
    block.drop_construct();
    function[block.terminator] = {.op = Op::Unreachable};
  }
  for (Label label = 0; label < function.block_count(); ++label) {
    const Label target = function.blocks[label].continue_target;
    if (target != no_label && !function.blocks[target].is_reachable)
      function.branch(function.blocks[target], label);
  }
}

/// A reverse postorder. Visiting the merge block and the continue target first puts them last.
std::vector<Label> structured_order(const Function& function, Label entry) {
  struct Visit {
    Label label;
    std::size_t step;
  };
  std::vector<Label> order;
  std::vector<bool> seen(function.blocks.size());
  seen[entry] = true;
  for (std::vector<Visit> path{{entry, 0}}; !path.empty();) {
    const Block& block = function.blocks[path.back().label];
    const std::size_t step = path.back().step++;
    if (step == block.targets.size() + 2) {
      order.push_back(path.back().label);
      path.pop_back();
      continue;
    }
    Label next = step == 0 ? block.merge : block.continue_target;
    if (step >= 2) next = block.targets[block.targets.size() + 1 - step];
    if (next == no_label || seen[next]) continue;
    seen[next] = true;
    path.push_back({next, 0});
  }
  std::ranges::reverse(order);
  return order;
}

/// Returns each block's new label.
std::vector<Label> reorder_blocks(Function& function, const std::vector<Label>& order) {
  std::vector<Label> renamed(function.blocks.size(), no_label);
  std::vector<Block> blocks;
  blocks.reserve(order.size());
  for (const Label label : order) {
    renamed[label] = word(blocks.size());
    blocks.push_back(std::move(function.blocks[label]));
  }
  for (Block& block : blocks) {
    for (Label& target : block.targets) target = renamed[target];
    if (block.is_header()) block.merge = renamed[block.merge];
    if (block.is_loop_header()) block.continue_target = renamed[block.continue_target];
    block.predecessors.clear();
    block.merge_of = block.continue_of = no_label;
  }
  function.blocks = std::move(blocks);
  return renamed;
}

void link_blocks(std::vector<Block>& blocks) {
  for (Label label = 0; label < blocks.size(); ++label) {
    const Block& block = blocks[label];
    for (const Label target : block.targets) {
      std::vector<Label>& known = blocks[target].predecessors;
      if (known.empty() || known.back() != label) known.push_back(label);
    }
    if (block.is_header()) blocks[block.merge].merge_of = label;
    if (block.is_loop_header()) blocks[block.continue_target].continue_of = label;
  }
}

/// Leaves each OpPhi with one pair for each predecessor, in their order.
void mend_phis(Function& function, const std::vector<Label>& renamed) {
  struct Incoming {
    Id phi = 0;
    Id value = 0;
  };
  std::vector<Incoming> incoming(function.blocks.size());
  for (const Block& block : function.blocks) {
    for (const Id id : block.phis) {
      Node& phi = function[id];
      for (std::size_t at = 0; at + 1 < phi.operands.size(); at += 2) {
        const Label parent = renamed[phi[at + 1]];
        if (parent != no_label && function.blocks[parent].is_reachable) incoming[parent] = {id, phi[at]};
      }
      const std::size_t size = 2 * block.predecessors.size();
      phi.operands = size <= phi.operands.size() ? phi.operands.first(size) : function.globals.allocate(size);
      auto out = phi.operands.begin();
      for (const Label parent : block.predecessors) {
        *out++ = incoming[parent].phi == id ? incoming[parent].value : function.globals.undefined(phi.type);
        *out++ = parent;
      }
    }
  }
}

void find_constructs(std::vector<Block>& blocks) {
  Label open = no_label;
  for (Label label = 0; label < blocks.size(); ++label) {
    while (open != no_label && blocks[open].merge <= label) open = blocks[open].construct;
    Block& block = blocks[label];
    block.construct = open;
    block.depth = open == no_label ? 0 : blocks[open].depth + 1;
    block.is_in_continue_construct =
        open != no_label && (blocks[open].is_in_continue_construct || label >= blocks[open].continue_target);
    if (block.is_header()) open = label;
  }
}

Label find_dominator(const std::vector<Block>& blocks, Label label) {
  const Block& block = blocks[label];
  if (!block.is_reachable) return std::min({block.merge_of, block.continue_of, label - 1});
  // From the last predecessor to the first, so that a long run of breaks is climbed only once.
  Label common = no_label;
  for (Label other : std::views::reverse(block.predecessors)) {
    if (other >= label || !blocks[other].is_reachable) continue;
    if (common == no_label) common = other;
    while (common != other) {
      Label& later = common > other ? common : other;
      later = blocks[later].dominator;
    }
  }
  return common == no_label ? 0 : common;
}

/// Back edges have no bearing on the dominators of structured code, so one sweep finds them.
void find_dominators(std::vector<Block>& blocks) {
  for (Label label = 0; label < blocks.size(); ++label) {
    blocks[label].dominator = label == 0 ? 0 : find_dominator(blocks, label);
    blocks[label].dominated = 1;
  }
  for (std::size_t label = blocks.size() - 1; label > 0; --label)
    blocks[blocks[label].dominator].dominated += blocks[label].dominated;
  std::vector<std::uint32_t> next_child(blocks.size(), 1);
  blocks[0].preorder = 0;
  for (Label label = 1; label < blocks.size(); ++label) {
    Block& block = blocks[label];
    block.preorder = blocks[block.dominator].preorder + next_child[block.dominator];
    next_child[block.dominator] += block.dominated;
  }
}

}  // namespace

void analyze_control_flow(Function& function, Label entry) {
  find_reachable_blocks(function, entry);
  empty_unreachable_blocks(function);
  const std::vector<Label> renamed = reorder_blocks(function, structured_order(function, entry));
  link_blocks(function.blocks);
  mend_phis(function, renamed);
  find_constructs(function.blocks);
  find_dominators(function.blocks);
}

std::vector<Label> dominator_preorder(const Function& function) {
  std::vector<Label> order(function.blocks.size());
  for (Label label = 0; label < function.block_count(); ++label)
    order[function.blocks[label].preorder] = label;
  return order;
}

void rename_phi_parents(const Function& function, std::span<const Label> successor) {
  for (const Block& block : function.blocks) {
    for (const Id phi : block.phis) {
      const std::span<Word> pairs = function[phi].operands;
      for (std::size_t at = 1; at < pairs.size(); at += 2) pairs[at] = successor[pairs[at]];
    }
  }
}

}  // namespace kiln::ssa
