#include "shadergen/passes/instrument/loop_budget.hpp"

#include <algorithm>
#include <map>

#include "shadergen/base/try.hpp"
#include "shadergen/passes/instrument/block.hpp"
#include "shadergen/passes/instrument/counted_loops.hpp"
#include "shadergen/passes/instrument/source_lines.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Which invocations must leave a loop together. Each kind has a counter of its own, so that a loop around a
/// barrier never sees what divergent loops have spent.
enum class Lockstep : std::uint8_t { none, subgroup, workgroup };

class LoopLimiter {
 public:
  LoopLimiter(Module& module, const LoopBudget& budget)
      : index_(module), rewriter_(module, index_), budget_(budget) {}

  Result<void> run(std::vector<LoopPlace>& places) {
    const std::vector<Loop> loops = find_loops(index_);
    if (loops.empty()) return {};
    uint_ = rewriter_.type(Op::TypeInt, {32, 0});
    bool_ = rewriter_.type(Op::TypeBool, {});
    void_ = rewriter_.type(Op::TypeVoid, {});
    limit_ = rewriter_.uint_constant(budget_.iterations);
    const Id report = budget_.report_set ? declare_report_function(*budget_.report_set) : 0;

    const std::unordered_set<Id> short_loops = find_short_loops(index_, loops, budget_.iterations / 4);
    for (const Loop& loop : loops) {
      Id& counter = counters_[lockstep_of(loop)];
      if (counter == 0) counter = declare_private_word(rewriter_);
      const Id spent = count_iteration(loop, counter);
      if (short_loops.contains(loop.header->label)) continue;
      KILN_CHECK(add_exit(loop, spent));
      if (report != 0) add_report(loop, counter, report, word(places.size() + 1));
      if (loop.merge->terminator.op() == Op::Unreachable)
        return_instead(loop.merge->terminator, *loop.function);
      places.push_back(place_of(loop));
    }
    rewriter_.commit();
    return {};
  }

 private:
  Lockstep lockstep_of(Instructions code) {
    Lockstep widest = Lockstep::none;
    for (const Instruction instruction : code) {
      if (instruction.op() == Op::ControlBarrier) {
        const bool subgroup = index_.constant_value(instruction[1]) == word(Scope::Subgroup);
        widest = std::max(widest, subgroup ? Lockstep::subgroup : Lockstep::workgroup);
      } else if (instruction.op() == Op::FunctionCall) {
        const auto [callee, is_new] = function_lockstep_.try_emplace(instruction[3]);
        if (is_new) callee->second = lockstep_of(index_.function(instruction[3])->code);
        widest = std::max(widest, callee->second);
      }
    }
    return widest;
  }

  Lockstep lockstep_of(const Loop& loop) {
    Lockstep widest = Lockstep::none;
    for (const Id label : loop.labels) widest = std::max(widest, lockstep_of(index_.block(label)->code));
    return widest;
  }

  /// Returns the new count.
  Id count_iteration(const Loop& loop, Id counter) {
    const Rewriter::Place place = rewriter_.before(loop.latch->terminator);
    const Id one = rewriter_.uint_constant(1);
    const Id spent = place.value(Op::IAdd, uint_, place.value(Op::Load, uint_, counter), one);
    place.emit(Op::Store, counter, spent);
    return spent;
  }

  /// The latch is the one place from which a branch to the merge is always structured.
  Result<void> add_exit(const Loop& loop, Id spent) {
    const Instruction branch = loop.latch->terminator;
    if (branch.op() == Op::Switch)
      return fail(codes::instrument_unsupported, "a loop repeats through an OpSwitch");
    const Rewriter::Place place = rewriter_.before(branch);
    Id repeat = place.value(Op::ULessThan, bool_, spent, limit_);
    if (branches_to(index_, *loop.latch, loop.merge->label)) {
      const Id wanted =
          branch[2] == loop.header->label ? branch[1] : place.value(Op::LogicalNot, bool_, branch[1]);
      repeat = place.value(Op::LogicalAnd, bool_, wanted, repeat);
    }
    rewriter_.replace(branch).emit(Op::BranchConditional, repeat, loop.header->label, loop.merge->label);
    return {};
  }

  void add_report(const Loop& loop, Id counter, Id report, Word number) {
    const Id spent_before = declare_private_word(rewriter_);
    for (const Block& block : loop.function->blocks) {
      if (&block == loop.latch || !branches_to(index_, block, loop.header->label)) continue;
      const Rewriter::Place entrance = rewriter_.before(block.terminator);
      entrance.emit(Op::Store, spent_before, entrance.value(Op::Load, uint_, counter));
    }
    const Rewriter::Place exit = rewriter_.before(first_after_phis(*loop.merge));
    const Id before = exit.value(Op::Load, uint_, spent_before);
    const Id now = exit.value(Op::Load, uint_, counter);
    const Id loop_number = rewriter_.uint_constant(number);
    exit.emit(Op::FunctionCall, void_, rewriter_.new_id(), report, loop_number, before, now);
  }

  /// The end of a loop that had no exit.
  void return_instead(Instruction unreachable, const Function& function) {
    const Id type = index_.type_of(function.id);
    if (type == void_) {
      rewriter_.replace(unreachable).emit(Op::Return);
    } else {
      rewriter_.replace(unreachable).emit(Op::ReturnValue, rewriter_.undefined(type));
    }
  }

  /// void report(uint number, uint before, uint now) {
  ///   if (now >= limit && blamed == 0) {
  ///     blamed = now - before >= limit / 2 ? 1 : 0;
  ///     words[blamed] = number;
  ///   }
  /// }
  Id declare_report_function(Word set) {
    const WordBuffer words(rewriter_, index_.module().version, set, sizeof(LoopReport) / sizeof(Word));
    const Id blamed = declare_private_word(rewriter_);
    FunctionWriter f(rewriter_, {uint_, uint_, uint_});
    const Id number = f.parameter(0);
    const Id before = f.parameter(1);
    const Id now = f.parameter(2);
    const Id ran_out = f.value(Op::UGreaterThanEqual, bool_, now, limit_);
    const Id unblamed = f.value(Op::IEqual, bool_, f.value(Op::Load, uint_, blamed), f.constant(0));
    f.when(f.value(Op::LogicalAnd, bool_, ran_out, unblamed), [&] {
      const Id spent = f.value(Op::ISub, uint_, now, before);
      const Id long_run = f.value(Op::UGreaterThanEqual, bool_, spent, f.constant(budget_.iterations / 2));
      const Id one = f.constant(1);
      const Id slot = f.value(Op::Select, uint_, long_run, one, f.constant(0));
      f.store(blamed, slot);
      f.store(words.pointer(f, slot), number);
    });
    return f.finish();
  }

  /// The line of the loop's OpLoopMerge.
  [[nodiscard]] LoopPlace place_of(const Loop& loop) const {
    SourceLines lines(index_);
    for (const Instruction instruction : loop.function->code) {
      if (instruction == loop.header->merge) break;
      lines.follow(instruction);
    }
    return {std::string(lines.file()), lines.line()};
  }

  const Index index_;
  Rewriter rewriter_;
  const LoopBudget& budget_;
  Id uint_ = 0;
  Id bool_ = 0;
  Id void_ = 0;
  Id limit_ = 0;
  std::map<Lockstep, Id> counters_;
  std::map<Id, Lockstep> function_lockstep_;
};

}  // namespace

Result<void> limit_loops(Module& module, const LoopBudget& budget, std::vector<LoopPlace>& places) {
  KILN_CHECK(route_escaping_values(module));
  return LoopLimiter(module, budget).run(places);
}

}  // namespace kiln::instrument
