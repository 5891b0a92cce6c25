#include "shadergen/passes/instrument/loop_budget.hpp"

#include <algorithm>
#include <map>

#include "shadergen/base/try.hpp"
#include "shadergen/passes/instrument/block.hpp"
#include "shadergen/passes/instrument/counted_loops.hpp"
#include "shadergen/passes/instrument/early_stop.hpp"
#include "shadergen/passes/instrument/source_lines.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Loops that plainly make no more iterations than this do not even stop early.
constexpr std::uint32_t max_brief_iterations = 64;

class LoopLimiter {
 public:
  LoopLimiter(Module& module, const LoopBudget& budget)
      : index_(module), rewriter_(module, index_), budget_(budget) {}

  Result<void> run(std::vector<LoopPlace>& places) {
    std::vector<Loop> loops = find_loops(index_);
    std::erase_if(loops, [&](const Loop& loop) {
      return std::ranges::count(budget_.probe.functions, loop.function->id) != 0;
    });
    const std::unordered_set<Id> short_loops = find_short_loops(index_, loops, budget_.iterations / 4);
    if (short_loops.size() == loops.size()) return {};
    const std::unordered_set<Id> brief_loops =
        stops_early_ ? find_short_loops(index_, loops, max_brief_iterations) : short_loops;
    uint_ = rewriter_.type(Op::TypeInt, {32, 0});
    bool_ = rewriter_.type(Op::TypeBool, {});
    void_ = rewriter_.type(Op::TypeVoid, {});
    limit_ = rewriter_.uint_constant(std::min(budget_.iterations, stopped_count - 1));
    if (budget_.report_set) declare_report(*budget_.report_set);

    for (const Loop& loop : loops) {
      Id& counter = counters_.spent[lockstep_of(loop)];
      if (counter == 0) counter = declare_private_word(rewriter_);
      const Id spent = count_iteration(loop, counter);
      if (!short_loops.contains(loop.header->label)) {
        KILN_CHECK(add_exit(loop, spent, limit_));
        places.push_back(place_of(loop));
        if (report_ != 0) add_report(loop, counter, word(places.size()));
      } else if (!brief_loops.contains(loop.header->label)) {
        KILN_CHECK(add_exit(loop, spent, rewriter_.uint_constant(stopped_count)));
      }
    }
    if (stops_early_ && words_) add_early_stop(index_, rewriter_, budget_, *words_, counters_);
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
  Result<void> add_exit(const Loop& loop, Id spent, Id limit) {
    const Instruction branch = loop.latch->terminator;
    if (branch.op() == Op::Switch)
      return fail(codes::instrument_unsupported, "a loop repeats through an OpSwitch");
    const Rewriter::Place place = rewriter_.before(branch);
    Id repeat = place.value(Op::ULessThan, bool_, spent, limit);
    if (branches_to(index_, *loop.latch, loop.merge->label)) {
      const Id wanted =
          branch[2] == loop.header->label ? branch[1] : place.value(Op::LogicalNot, bool_, branch[1]);
      repeat = place.value(Op::LogicalAnd, bool_, wanted, repeat);
    }
    rewriter_.replace(branch).emit(Op::BranchConditional, repeat, loop.header->label, loop.merge->label);
    if (loop.merge->terminator.op() == Op::Unreachable)
      return_instead(loop.merge->terminator, *loop.function);
    return {};
  }

  void add_report(const Loop& loop, Id counter, Word number) {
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
    exit.emit(Op::FunctionCall, void_, rewriter_.new_id(), report_, loop_number, before, now);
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
  ///   if (now >= limit && now < stopped_count && blamed == 0) {
  ///     blamed = now - before >= limit / 2 ? 1 : 0;
  ///     words[blamed] = number;
  ///   }
  /// }
  void declare_report(Word set) {
    const Word length = budget_.report_start + word(sizeof(LoopReport) / sizeof(Word));
    const WordBuffer& words = words_.emplace(index_, rewriter_, WordBuffer::Desc{set, length});
    const Id blamed = declare_private_word(rewriter_);
    FunctionWriter f(rewriter_, {uint_, uint_, uint_});
    const Id number = f.parameter(0);
    const Id before = f.parameter(1);
    const Id now = f.parameter(2);
    const Id spent = f.value(Op::ISub, uint_, now, before);
    Id ran_out = f.value(Op::UGreaterThanEqual, bool_, now, limit_);
    if (stops_early_) {
      const Id is_running = f.value(Op::ULessThan, bool_, now, f.constant(stopped_count));
      ran_out = f.value(Op::LogicalAnd, bool_, ran_out, is_running);
      note_suspect(f, number, f.value(Op::Select, uint_, is_running, spent, f.constant(0)));
    }
    const Id unblamed = f.value(Op::IEqual, bool_, f.value(Op::Load, uint_, blamed), f.constant(0));
    f.when(f.value(Op::LogicalAnd, bool_, ran_out, unblamed), [&] {
      const Id long_run = f.value(Op::UGreaterThanEqual, bool_, spent, f.constant(budget_.iterations / 2));
      const Id one = f.constant(1);
      const Id slot = f.value(Op::Select, uint_, long_run, one, f.constant(0));
      f.store(blamed, slot);
      f.store(words.pointer(f, f.value(Op::IAdd, uint_, slot, f.constant(budget_.report_start))), number);
    });
    report_ = f.finish();
  }

  /// A loop takes the place of an inner or earlier one only if it has spent more than twice as much.
  void note_suspect(FunctionWriter& f, Id number, Id spent) {
    counters_.suspect = declare_private_word(rewriter_);
    const Id most_spent = declare_private_word(rewriter_);
    const Id half = f.value(Op::ShiftRightLogical, uint_, spent, f.constant(1));
    f.when(f.value(Op::UGreaterThan, bool_, half, f.value(Op::Load, uint_, most_spent)), [&] {
      f.store(most_spent, spent);
      f.store(counters_.suspect, number);
    });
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
  const bool stops_early_ = budget_.stops_early && budget_.report_set;
  Id uint_ = 0;
  Id bool_ = 0;
  Id void_ = 0;
  Id limit_ = 0;
  /// The report, and the function that writes it.
  std::optional<WordBuffer> words_;
  Id report_ = 0;
  LoopCounters counters_;
  std::map<Id, Lockstep> function_lockstep_;
};

}  // namespace

Result<void> limit_loops(Module& module, const LoopBudget& budget, std::vector<LoopPlace>& places) {
  KILN_CHECK(route_escaping_values(module));
  return LoopLimiter(module, budget).run(places);
}

}  // namespace kiln::instrument
