// Everything is dead until something with an effect needs it. A header's terminator stands for its whole
// construct, which structured code lets take the place of control dependence.
#include <utility>

#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/effects.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

class DeadCodeRemover {
 public:
  explicit DeadCodeRemover(Function& function)
      : function_(function), blocks_(function.blocks), facts_(function) {}

  bool remove() {
    for (Label label = 0; label < blocks_.size(); ++label) survey(label);
    while (!pending_.empty()) {
      const Id id = pending_.back();
      pending_.pop_back();
      mark_needs(id);
    }
    return sweep();
  }

 private:
  struct Facts {
    bool is_live = false;
    /// The terminator of the header that decides whether it runs.
    Id controller = 0;
    /// One more than the place of its first follower.
    std::uint32_t followers = 0;
  };

  /// Something that is live if another node is: a store to a variable, or a branch to a construct's exit.
  struct Follower {
    Id id;
    std::uint32_t next;
  };

  void mark(Id id) {
    if (is_local(id) && !std::exchange(facts_[id].is_live, true)) pending_.push_back(id);
  }

  void follow(Id leader, Id id) {
    followers_.push_back({id, facts_[leader].followers});
    facts_[leader].followers = word(followers_.size());
  }

  [[nodiscard]] Id terminator_of(Label label) const {
    return label != no_label ? blocks_[label].terminator : 0;
  }

  void survey(Label label) {
    const Block& block = blocks_[label];
    if (!block.is_reachable) return;
    const Id controller = terminator_of(block.is_loop_header() ? label : block.construct);
    for (const Id id : block.phis) facts_[id].controller = controller;
    for (const Id id : block.code) {
      facts_[id].controller = controller;
      const Node& node = function_[id];
      const Id variable =
          node.op == Op::Store && is_ordinary_access(node) ? variable_of(function_, node[0]) : 0;
      if (is_local(variable) && !function_.globals.has_trait(function_[variable], changes_unseen)) {
        follow(variable, id);
      } else if (effect_of(function_, node) == Effect::side_effect) {
        mark(id);
      }
    }
    survey_terminator(block);
  }

  void survey_terminator(const Block& block) {
    const Id id = block.terminator;
    const Id controller = facts_[id].controller = terminator_of(block.construct);
    // Skipping a loop that never ends would run into its OpUnreachable.
    const bool leaves = block.is_loop_header() ? !blocks_[block.merge].is_reachable
                                               : block.targets.empty() && function_[id].op != Op::Unreachable;
    if (leaves || (controller == 0 && !block.is_header())) mark(id);
    if (controller != 0 && !block.is_header()) follow(controller, id);
    for (const Label target : block.targets) {
      for (const Label header : {blocks_[target].merge_of, blocks_[target].continue_of}) {
        if (header != no_label) follow(terminator_of(header), id);
      }
    }
  }

  void mark_needs(Id id) {
    const Node& node = function_[id];
    node.for_each_id([&](Id operand) { mark(operand); });
    mark(facts_[id].controller);
    for (std::uint32_t link = facts_[id].followers; link != 0; link = followers_[link - 1].next)
      mark(followers_[link - 1].id);
    if (node.op != Op::Phi) return;
    for (std::size_t at = 1; at < node.operands.size(); at += 2) mark(terminator_of(node[at]));
  }

  bool sweep() {
    const auto is_dead = [&](Id id) { return !facts_[id].is_live; };
    std::size_t removed = std::erase_if(function_.variables, is_dead);
    bool skips = false;
    for (Block& block : blocks_) {
      removed += std::erase_if(block.phis, is_dead) + std::erase_if(block.code, is_dead);
      if (!block.is_header() || !is_dead(block.terminator)) continue;
      function_.branch(block, block.merge);
      block.drop_construct();
      skips = true;
    }
    if (skips) analyze_control_flow(function_);
    return skips || removed != 0;
  }

  Function& function_;
  std::vector<Block>& blocks_;
  LocalMap<Facts> facts_;
  std::vector<Follower> followers_;
  std::vector<Id> pending_;
};

}  // namespace

bool remove_dead_code(Function& function) { return DeadCodeRemover(function).remove(); }

}  // namespace kiln::ssa
