#include "shadergen/passes/instrument/early_stop.hpp"

#include <set>

#include "shadergen/passes/instrument/shared_memory.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

class EarlyStopper {
 public:
  EarlyStopper(const Index& index, Rewriter& rewriter, const LoopBudget& budget, const WordBuffer& report,
               const LoopCounters& counters)
      : index_(index), rewriter_(rewriter), budget_(budget), report_(report), counters_(counters) {}

  void run() {
    const Id poll = declare_poll(false);
    const Id workgroup_poll = needs_workgroup_poll() ? declare_workgroup_poll() : 0;
    const Id driver_check = declare_driver_check();

    std::set<Id> entries;
    for (const Instruction declaration : index_.module()[Section::entry_points]) {
      const EntryPoint entry(declaration);
      if (!entries.insert(entry.function).second) continue;
      const Function& function = *index_.function(entry.function);
      const Rewriter::Place start = rewriter_.start_of(*first_to_poll(function));
      if (workgroup_poll != 0 && entry.model == ExecutionModel::GLCompute) call(start, workgroup_poll);
      const bool votes = entry.model == ExecutionModel::Fragment && index_.module().version >= Version{1, 3};
      call(start, votes ? declare_poll(true) : poll);
      for (const Block& block : function.blocks) {
        if (block.terminator.op() == Op::Return) call(rewriter_.before(block.terminator), driver_check);
      }
    }

    for (const Instruction instruction : index_.module()[Section::functions]) {
      const Op op = instruction.op();
      // The rest of a workgroup waits here while its first invocations spend their budgets.
      if (op == Op::ControlBarrier) call(rewriter_.after(instruction), poll);
      // Mesa 22 goes on running a discarded fragment, which can no longer report.
      if ((op == Op::Kill || op == Op::TerminateInvocation) && counters_.spent.contains(Lockstep::none))
        rewriter_.before(instruction).emit(Op::Store, counters_.spent.at(Lockstep::none), stopped_);
    }
  }

 private:
  /// A probe must first find out whether this is its invocation.
  [[nodiscard]] const Function* first_to_poll(const Function& entry) const {
    for (const Instruction step : entry.calls) {
      if (step[3] == budget_.probe.shader) return index_.function(step[3]);
    }
    return &entry;
  }

  void call(const Rewriter::Place& place, Id function) {
    place.emit(Op::FunctionCall, void_type_, rewriter_.new_id(), function);
  }

  Id load_report_word(FunctionWriter& f, Word at) {
    return f.value(Op::Load, word_type_, report_.pointer(f, f.constant(budget_.report_start + at)));
  }

  /// Not 0 if any loop has been reported.
  Id load_report(FunctionWriter& f) {
    const Id any_loop = load_report_word(f, 0);
    return f.value(Op::BitwiseOr, word_type_, any_loop, load_report_word(f, 1));
  }

  Id is_set(FunctionWriter& f, Id value) const {
    return f.value(Op::INotEqual, bool_type_, value, f.constant(0));
  }

  void stop_if(FunctionWriter& f, Id condition, Id counter) const {
    const Id spent = f.value(Op::Load, word_type_, counter);
    f.store(counter, f.value(Op::Select, word_type_, condition, stopped_, spent));
  }

  /// void poll() { if (report != 0 && !is_probed) spent = stopped_count; }
  ///
  /// Mesa 22 also runs the lanes that a triangle does not cover. They load zeros, so a vote must tell them.
  Id declare_poll(bool votes) {
    FunctionWriter f(rewriter_, {});
    Id stops = is_set(f, load_report(f));
    if (votes) {
      const Id all_stop =
          f.value(Op::GroupNonUniformAll, bool_type_, f.constant(word(Scope::Subgroup)), stops);
      stops = f.value(Op::LogicalOr, bool_type_, stops, all_stop);
    }
    if (budget_.probe.is_probed != 0) {
      const Id is_probed = is_set(f, f.value(Op::Load, word_type_, budget_.probe.is_probed));
      stops = f.value(Op::LogicalAnd, bool_type_, stops, f.value(Op::LogicalNot, bool_type_, is_probed));
    }
    for (const auto& [lockstep, counter] : counters_.spent) {
      if (lockstep != Lockstep::workgroup) stop_if(f, stops, counter);
    }
    return f.finish();
  }

  [[nodiscard]] bool needs_workgroup_poll() const {
    constexpr std::uint32_t largest_alignment = 32;
    const std::uint32_t limit = budget_.shared_memory_bytes;
    return counters_.spent.contains(Lockstep::workgroup) && limit > largest_alignment &&
           shared_memory_fits(index_, {}, limit - largest_alignment);
  }

  /// The report can change between two invocations' looks, and a workgroup must agree.
  ///
  /// void poll() { agreed = report; barrier(); if (agreed != 0) spent = stopped_count; }
  Id declare_workgroup_poll() {
    const Id pointer = rewriter_.pointer_type(StorageClass::Workgroup, word_type_);
    const Id agreed = rewriter_.new_id();
    rewriter_.append(Section::globals).emit(Op::Variable, pointer, agreed, StorageClass::Workgroup);

    FunctionWriter f(rewriter_, {});
    f.store(agreed, load_report(f));
    const Id scope = f.constant(word(Scope::Workgroup));
    const Word semantics = word(MemorySemantics::AcquireRelease) | word(MemorySemantics::WorkgroupMemory);
    f.code().emit(Op::ControlBarrier, scope, scope, f.constant(semantics));
    stop_if(f, is_set(f, f.value(Op::Load, word_type_, agreed)), counters_.spent.at(Lockstep::workgroup));
    return f.finish();
  }

  /// Mesa 22 counts more iterations than the budget does, such as those of branches that are not taken. So it
  /// may end an endless loop first, in silence. After that, every loop runs only once.
  ///
  /// void check() { if (suspect != 0 && a loop of three rounds makes fewer) report.culprit = suspect; }
  Id declare_driver_check() {
    const Id rounds = declare_private_word(rewriter_);
    FunctionWriter f(rewriter_, {});
    const Id suspect = f.value(Op::Load, word_type_, counters_.suspect);
    f.when(is_set(f, suspect), [&] {
      // The driver cannot know that this is 0, and so keeps the loop.
      const Id any_loop = load_report_word(f, 0);
      const Id zero = f.value(Op::ShiftRightLogical, word_type_, any_loop, f.constant(31));
      const Id wanted = f.value(Op::IAdd, word_type_, zero, f.constant(3));
      f.repeat([&] {
        const Id before = f.value(Op::Load, word_type_, rounds);
        const Id done = f.value(Op::IAdd, word_type_, before, f.constant(1));
        f.store(rounds, done);
        return f.value(Op::ULessThan, bool_type_, done, wanted);
      });
      f.when(f.value(Op::INotEqual, bool_type_, f.value(Op::Load, word_type_, rounds), f.constant(3)),
             [&] { f.store(report_.pointer(f, f.constant(budget_.report_start + 1)), suspect); });
    });
    return f.finish();
  }

  const Index& index_;
  Rewriter& rewriter_;
  const LoopBudget& budget_;
  const WordBuffer& report_;
  const LoopCounters& counters_;
  const Id void_type_ = rewriter_.type(Op::TypeVoid, {});
  const Id bool_type_ = rewriter_.type(Op::TypeBool, {});
  const Id word_type_ = rewriter_.type(Op::TypeInt, {32, 0});
  const Id stopped_ = rewriter_.uint_constant(stopped_count);
};

}  // namespace

void add_early_stop(const Index& index, Rewriter& rewriter, const LoopBudget& budget,
                    const WordBuffer& report, const LoopCounters& counters) {
  EarlyStopper(index, rewriter, budget, report, counters).run();
}

}  // namespace kiln::instrument
