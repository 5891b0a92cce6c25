#include <algorithm>
#include <numeric>

#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

class BlockMerger {
 public:
  BlockMerger(Function& function, Merging merging)
      : function_(function),
        blocks_(function.blocks),
        is_thorough_(merging == Merging::thorough),
        homes_(blocks_.size()) {
    std::iota(homes_.begin(), homes_.end(), 0);
  }

  bool merge() {
    for (Label label = 0; label < blocks_.size(); ++label) {
      if (homes_[label] != label || !blocks_[label].is_reachable) continue;
      while (can_absorb_target(label)) absorb_target(label);
      if (is_thorough_) bypass_empty_arm(label);
    }
    if (!changed_) return false;
    rename_phi_parents(function_, homes_);
    if (had_phis_) function_.commit();
    analyze_control_flow(function_);
    return true;
  }

 private:
  [[nodiscard]] bool has_calls(const Block& block) const {
    return std::ranges::any_of(block.code, [&](Id id) { return function_[id].op == Op::FunctionCall; });
  }

  /// Mesa 22 miscompiles a continue construct that moves the components of a loop's vectors, as in `p =
  /// p.yx`.
  [[nodiscard]] bool carries_only_scalars(const Block& header) const {
    return std::ranges::all_of(header.phis,
                               [&](Id id) { return function_.globals.shape(function_[id].type).parts == 0; });
  }

  [[nodiscard]] bool can_absorb_target(Label label) const {
    const Block& block = blocks_[label];
    if (function_[block.terminator].op != Op::Branch) return false;
    const Block& next = blocks_[block.targets[0]];
    if (block.targets[0] <= label || next.predecessors.size() != 1 || next.merge_of != no_label) return false;
    if (std::ranges::any_of(next.phis, [&](Id id) { return function_.globals.is_pinned(function_[id]); }))
      return false;
    // The end of a loop's body can become its continue target, unless it has a role of its own.
    if (next.continue_of != no_label) {
      return is_thorough_ && block.construct == next.continue_of && block.merge_of == no_label &&
             !block.is_header() && carries_only_scalars(blocks_[next.continue_of]);
    }
    if (!block.is_loop_header()) return true;
    return !next.is_header() && !next.targets.empty() && (is_thorough_ || !has_calls(next));
  }

  void absorb_target(Label label) {
    Block& block = blocks_[label];
    Block& next = blocks_[block.targets[0]];
    homes_[block.targets[0]] = label;
    for (const Id phi : next.phis) function_.replace(phi, function_[phi][0]);
    had_phis_ |= !next.phis.empty();
    block.code.insert(block.code.end(), next.code.begin(), next.code.end());
    next.code.clear();
    std::swap(block.terminator, next.terminator);
    block.targets.swap(next.targets);
    if (next.is_header()) {
      block.merge = next.merge;
      block.control = next.control;
    }
    if (next.continue_of != no_label) blocks_[next.continue_of].continue_target = label;
    changed_ = true;
  }

  /// An `if` can branch straight to its merge block on one side.
  void bypass_empty_arm(Label label) {
    Block& header = blocks_[label];
    if (!function_.is_if(header)) return;
    for (const std::size_t side : {1U, 0U}) {
      const Label target = header.targets[side];
      const Block& arm = blocks_[target];
      const bool is_empty = target > label && target < header.merge && arm.phis.empty() && arm.code.empty() &&
                            !arm.is_header() && arm.predecessors.size() == 1;
      const Label other = header.targets[1 - side];
      if (!is_empty || arm.targets != std::vector{header.merge} || other == header.merge || other == target)
        continue;
      homes_[target] = label;
      header.targets[side] = header.merge;
      changed_ = true;
    }
  }

  Function& function_;
  std::vector<Block>& blocks_;
  bool is_thorough_;
  /// By block, the one that now has its code.
  std::vector<Label> homes_;
  bool changed_ = false;
  bool had_phis_ = false;
};

}  // namespace

bool merge_blocks(Function& function, Merging merging) { return BlockMerger(function, merging).merge(); }

}  // namespace kiln::ssa
