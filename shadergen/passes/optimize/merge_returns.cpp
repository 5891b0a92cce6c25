// The body goes inside a switch with only a default, and a return becomes a break from it. A break leaves
// only the innermost loop or switch, so each of those that holds a return is followed by a test of a flag.
#include <algorithm>
#include <utility>

#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

class ReturnMerger {
 public:
  explicit ReturnMerger(Function& function)
      : function_(function),
        globals_(function.globals),
        blocks_(function.blocks),
        type_(function[function.id].type),
        breakable_(blocks_.size(), no_label),
        holds_return_(blocks_.size()) {
    for (Label label = 0; label < blocks_.size(); ++label) {
      const Label outer = blocks_[label].construct;
      if (outer != no_label) breakable_[label] = can_break_from(blocks_[outer]) ? outer : breakable_[outer];
      const Op op = function[blocks_[label].terminator].op;
      if (op != Op::Return && op != Op::ReturnValue) continue;
      returns_.push_back(label);
      for (Label at = breakable_[label]; at != no_label && !holds_return_[at]; at = breakable_[at])
        holds_return_[at] = true;
    }
  }

  bool merge() {
    if (returns_.empty() || (returns_.size() == 1 && blocks_[returns_[0]].construct == no_label)) return true;
    const bool has_result = globals_[type_].op != Op::TypeVoid;
    if ((has_result && !globals_.shape(type_).is_data) || !has_room_for_tests() || !values_stay_inside())
      return false;
    if (has_result) result_ = function_.add_variable(type_, function_[function_.id]);

    const Label entry = function_.add_block();
    exit_ = function_.add_block();
    tests_.assign(holds_return_.size(), no_label);
    for (Label header = 0; header < holds_return_.size(); ++header) {
      if (holds_return_[header]) add_test(header);
    }
    for (const Label label : returns_) break_instead(label);
    open(blocks_[entry]);
    close(blocks_[exit_]);
    analyze_control_flow(function_, entry);
    return true;
  }

 private:
  [[nodiscard]] bool can_break_from(const Block& header) const {
    return header.is_loop_header() || function_[header.terminator].op == Op::Switch;
  }

  /// A test goes before a merge block, and takes all its predecessors.
  [[nodiscard]] bool has_room_for_tests() const {
    for (Label header = 0; header < blocks_.size(); ++header) {
      if (!holds_return_[header]) continue;
      const Block& merge = blocks_[blocks_[header].merge];
      if (merge.is_loop_header() || merge.continue_of != no_label) return false;
    }
    return true;
  }

  /// A new break could bypass the definition of a value that is used after the construct.
  [[nodiscard]] bool values_stay_inside() const {
    // Where the innermost construct around a block that holds a return ends.
    std::vector<Label> ends(blocks_.size(), no_label);
    LocalMap<Label> end_of(function_);
    bool stay = true;
    for (Label label = 0; label < blocks_.size(); ++label) {
      const Label outer = breakable_[label];
      if (outer != no_label) ends[label] = holds_return_[outer] ? blocks_[outer].merge : ends[outer];
      function_.for_each_node(blocks_[label], [&](Id id, const Node&) { end_of[id] = ends[label]; });
    }
    for (Label label = 0; label < blocks_.size(); ++label) {
      function_.for_each_node(blocks_[label], [&](Id, const Node& node) {
        node.for_each_id([&](const Id& operand) {
          const Label user = node.op == Op::Phi ? (&operand)[1] : label;
          stay &= end_of.get(operand) == 0 || user < end_of.get(operand);
        });
      });
    }
    return stay;
  }

  Id store(Id variable, Id value) { return function_.add(Op::Store, 0, std::array{variable, value}); }
  Id store_flag(bool value) { return store(flag_, globals_.constant(globals_.bool_type(), word(value))); }

  [[nodiscard]] Label break_target(Label label) const {
    return breakable_[label] == no_label ? exit_ : tests_[breakable_[label]];
  }

  void add_test(Label header) {
    if (flag_ == 0) flag_ = function_.add_variable(globals_.bool_type(), {});
    const Label label = tests_[header] = function_.add_block();
    const Label next = std::exchange(blocks_[header].merge, label);
    Block& after = blocks_[next];
    for (const Label parent : after.predecessors) std::ranges::replace(blocks_[parent].targets, next, label);

    Block& test = blocks_[label];
    test.phis.swap(after.phis);
    test.code = {function_.add(Op::Load, globals_.bool_type(), std::array{flag_})};
    function_.rewrite(function_[test.terminator], Op::BranchConditional, test.code);
    test.targets = {break_target(header), next};
    test.merge = next;
    // Saying what is known past the test spares the loops around it a phi for each.
    after.code.insert(after.code.begin(), store_flag(false));
    if (result_ != 0) after.code.insert(after.code.begin(), store(result_, globals_.undefined(type_)));
  }

  void break_instead(Label label) {
    Block& block = blocks_[label];
    if (result_ != 0) block.code.push_back(store(result_, function_[block.terminator][0]));
    if (breakable_[label] != no_label) block.code.push_back(store_flag(true));
    function_.branch(block, break_target(label));
  }

  void open(Block& entry) {
    if (flag_ != 0) entry.code = {store_flag(false)};
    const Id zero = globals_.constant(globals_.declare(Op::TypeInt, 0, std::array<Word, 2>{32, 0}), 0);
    function_.rewrite(function_[entry.terminator], Op::Switch, std::array{zero});
    entry.targets = {0};
    entry.merge = exit_;
  }

  void close(Block& exit) {
    if (result_ != 0) exit.code = {function_.add(Op::Load, type_, std::array{result_})};
    function_.rewrite(function_[exit.terminator], result_ != 0 ? Op::ReturnValue : Op::Return, exit.code);
  }

  Function& function_;
  Globals& globals_;
  std::vector<Block>& blocks_;
  Id type_;
  /// By block, the header of the innermost loop or switch around it.
  std::vector<Label> breakable_;
  /// These two are by header.
  std::vector<bool> holds_return_;
  std::vector<Label> tests_;
  std::vector<Label> returns_;
  Label exit_ = no_label;
  Id result_ = 0;
  Id flag_ = 0;
};

}  // namespace

void merge_returns(Function& function) { function.has_one_exit = ReturnMerger(function).merge(); }

}  // namespace kiln::ssa
