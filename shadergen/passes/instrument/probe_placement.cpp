// Gives each marked value its place in the log's batch, and places the flushes.
//
// Each call gets a copy of its function, as it will when the driver inlines it. Apart from loops the program
// is then one acyclic graph, in which values go after the last that any path to them has staged. So their
// places are fixed. A loop flushes at the top of each iteration.
#include "shadergen/passes/instrument/probe_placement.hpp"

#include <algorithm>
#include <unordered_map>

#include "shadergen/base/error.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/passes/instrument/loops.hpp"
#include "shadergen/passes/instrument/probe_log.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// A flush costs time for each word, so more than this is not carried into a loop, nor past many flushes.
constexpr Word few_staged_words = 64;

struct PathState : Staged {
  /// How many large flushes had been placed, on any path, when nothing was last staged.
  std::size_t large_flushes = 0;

  void meet(const PathState& other) {
    if (other.words() >= words()) large_flushes = other.large_flushes;
    join(other);
  }
};

/// Each block comes after all that lead to it, but for the back edges of loops. Unreachable ones come last.
std::vector<const Block*> in_forward_order(const Index& index, const Function& function) {
  std::vector<const Block*> order;
  std::unordered_set<const Block*> seen;
  std::vector<std::pair<const Block*, bool>> open{{function.blocks.data(), false}};
  while (!open.empty()) {
    const auto [block, is_finished] = open.back();
    open.pop_back();
    if (is_finished) order.push_back(block);
    if (is_finished || !seen.insert(block).second) continue;
    open.emplace_back(block, true);
    index.for_each_successor(block->terminator,
                             [&](Id next) { open.emplace_back(index.block(next), false); });
  }
  std::ranges::reverse(order);
  for (const Block& block : function.blocks) {
    if (!seen.contains(&block)) order.push_back(&block);
  }
  return order;
}

class LogPlacer : EntryPass {
 public:
  LogPlacer(Module& module, const Reflection& entry, const ProbeOptions& options, Id mark, ProbeMap& map)
      : EntryPass(module, entry),
        trace_(index, rewriter, {.set = options.set, .length = trace_words, .has_rows = true}),
        log_(rewriter, trace_, options.large_batches, map),
        mark_(mark),
        map_(map) {
    for (const Loop& loop : find_loops(index)) {
      loop_headers_.insert(loop.header->label);
      looping_blocks_.insert(loop.labels.begin(), loop.labels.end());
    }
    for (const Instruction instruction : module[Section::functions]) {
      if (instruction.op() == Op::SelectionMerge || instruction.op() == Op::LoopMerge)
        merge_blocks_.insert(instruction[1]);
    }
  }

  Result<void> run() {
    const Function& entry = *entry_function();
    PathState staged;
    KILN_TRY(map_.exemptions.shader, copy_function(entry, staged, false));
    const Id closing = log_.flushing(staged, Flush::at_return);
    log_.finish();

    const Instruction label = *entry.blocks.front().code.begin();
    for (const Block& block : entry.blocks) {
      for (const Instruction instruction : block.code) {
        if (instruction != label) rewriter.remove(instruction);
      }
    }
    for (const Id step : {declare_start(), map_.exemptions.shader, closing})
      call(rewriter.after(label), step);
    rewriter.after(label).emit(Op::Return);
    rewriter.commit();
    return {};
  }

 private:
  using Flush = ProbeLog::Flush;

  /// A function that is being copied.
  struct Copy {
    std::unordered_map<Id, Id> ids;
    /// Its call is in a loop.
    bool is_in_loop = false;
    /// By the original's labels.
    std::unordered_map<Id, PathState> at_start;
    PathState at_return;
  };

  /// A block that is being copied. The flush of a loop's header goes between the two parts of its code.
  struct BlockCopy {
    Code phis;
    Code code;
    PathState staged;
    bool is_in_loop = false;
    /// The marks of the segment so far, and their values.
    std::vector<Instruction> marks;
    std::vector<Id> values;
  };

  /// void start() {
  ///   if (place != trace.place) return;
  ///   uint position = trace.invocation_count++;
  ///   number = position + 1;
  ///   if (position < max_listed) census[position] = {tag, depth};
  ///   if (position - trace.first_logged < log_count) open(position - trace.first_logged);
  /// }
  Id declare_start() {
    map_.number = declare_private_word(rewriter);
    map_.tag = declare_private_word(rewriter);
    FunctionWriter f(rewriter, {});
    const std::array<Id, 3> place = load_place(f);
    Id here = rewriter.true_constant();
    for (Word axis = 0; axis < (is_fragment() || is_vertex() ? 2U : 3U); ++axis) {
      const Id wanted = f.value(Op::Load, word_type, trace_.pointer(f, f.constant(axis)));
      here = f.value(Op::LogicalAnd, bool_type, here, f.value(Op::IEqual, bool_type, place[axis], wanted));
    }
    f.when(here, [&] {
      // Under the Vulkan memory model, device scope is a feature of its own.
      const Id scope = f.constant(word(atomic_scope()));
      const Id count = trace_.pointer(f, f.constant(probe_layout::invocation_count));
      const Id position = f.value(Op::AtomicIIncrement, word_type, count, scope, f.constant(0));
      f.store(map_.number, f.value(Op::IAdd, word_type, position, f.constant(1)));
      if (is_fragment()) enlist(f, position, place[2]);
      const Id first =
          f.value(Op::Load, word_type, trace_.pointer(f, f.constant(probe_layout::first_logged)));
      const Id log = f.value(Op::ISub, word_type, position, first);
      f.when(f.value(Op::ULessThan, bool_type, log, f.constant(map_.log_count())),
             [&] { log_.open(f, log); });
    });
    return f.finish();
  }

  /// A fragment that is discarded never gets to complete its entry.
  void enlist(FunctionWriter& f, Id position, Id depth) {
    const Id tag = load_tag(f);
    f.store(map_.tag, tag);
    f.when(f.value(Op::ULessThan, bool_type, position, f.constant(probe_layout::max_listed)), [&] {
      trace_.store_row(f, census_row(f, word_type, position), {tag, depth, f.constant(0), f.constant(0)});
    });
  }

  /// Returns the copy's id. `staged` goes from what it is at the call to what it is afterwards.
  Result<Id> copy_function(const Function& function, PathState& staged, bool is_in_loop) {
    Copy copy{.ids = renumber(function), .is_in_loop = is_in_loop};
    if (index.module().bound > max_id_bound / 2)
      return fail(codes::probe_off, "the shader is too large to probe, once its calls are inlined");
    copy.at_start[function.blocks.front().label] = staged;
    std::vector<BlockCopy> blocks(function.blocks.size());
    for (const Block* block : in_forward_order(index, function))
      KILN_CHECK(copy_block(*block, copy, blocks[block - function.blocks.data()]));

    Code& code = rewriter.append(Section::functions);
    for (const Instruction instruction : function.code) {
      if (instruction.op() == Op::Label) break;
      KILN_CHECK(copy_instruction(instruction, copy, code));
    }
    for (std::size_t at = 0; at < blocks.size(); ++at) {
      code.append(blocks[at].phis.words());
      // Only now is it known how much the loop's body stages.
      const Id label = function.blocks[at].label;
      if (loop_headers_.contains(label) && copy.at_start[label].words() != 0)
        emit_call(code, log_.flushing(copy.at_start[label], Flush::in_loop));
      code.append(blocks[at].code.words());
    }
    code.emit(Op::FunctionEnd);
    staged = copy.at_return;
    return copy.ids[function.id];
  }

  /// The new ids get the decorations of the old.
  std::unordered_map<Id, Id> renumber(const Function& function) {
    std::unordered_map<Id, Id> ids;
    for (const Instruction instruction : function.code) {
      const Id result = result_of(instruction);
      if (result == 0) continue;
      const Id id = ids[result] = rewriter.new_id();
      index.for_each_annotation(result, [&](const Annotation& annotation) {
        rewriter.append(Section::annotations)
            .emit(annotation.instruction.op(), id, annotation.decoration, annotation.parameters);
      });
    }
    return ids;
  }

  Result<void> copy_block(const Block& block, Copy& copy, BlockCopy& out) {
    out.staged =
        loop_headers_.contains(block.label) ? PathState{{}, large_flushes_} : copy.at_start[block.label];
    out.is_in_loop = copy.is_in_loop || looping_blocks_.contains(block.label);
    // Several branches have flushed what this path still holds. Each later one would do so again.
    if (merge_blocks_.contains(block.label) && out.staged.words() > few_staged_words &&
        large_flushes_ > out.staged.large_flushes + 1)
      flush(out);

    for (const Instruction instruction : block.code) {
      const Op op = instruction.op();
      if (op == Op::FunctionCall) {
        KILN_CHECK(copy_call(instruction, copy, out));
        continue;
      }
      if (instruction == (block.merge ? block.merge : block.terminator)) leave(block, out);
      if (op == Op::Kill || op == Op::TerminateInvocation || op == Op::DemoteToHelperInvocation) discard(out);
      KILN_CHECK(copy_instruction(instruction, copy, op == Op::Label || op == Op::Phi ? out.phis : out.code));
    }
    index.for_each_successor(block.terminator, [&](Id next) { copy.at_start[next].meet(out.staged); });
    if (block.terminator.op() == Op::Return || block.terminator.op() == Op::ReturnValue)
      copy.at_return.meet(out.staged);
    return {};
  }

  void leave(const Block& block, BlockCopy& out) {
    end_segment(out);
    bool enters_loop = false;
    index.for_each_successor(block.terminator, [&](Id next) {
      enters_loop |= loop_headers_.contains(next) && index.block(next) > &block;
    });
    if (enters_loop && out.staged.words() > few_staged_words) flush(out);
  }

  void discard(BlockCopy& out) {
    end_segment(out);
    emit_call(out.code, log_.flushing(out.staged, Flush::at_discard));
    note_flush(out.staged);
  }

  Result<void> copy_call(Instruction original, const Copy& copy, BlockCopy& out) {
    std::vector<Id> arguments;
    for (const Id argument : original.words(4)) arguments.push_back(renumbered(argument, copy));
    if (original[3] == mark_) {
      const Word words = map_.sites[site_of(original)].words();
      if (out.values.size() + words > ProbeLog::max_segment_words) end_segment(out);
      out.marks.push_back(original);
      out.values.insert(out.values.end(), arguments.begin() + 1, arguments.begin() + 1 + words);
      return {};
    }
    end_segment(out);
    KILN_TRY(const Id callee, copy_function(*index.function(original[3]), out.staged, out.is_in_loop));
    out.code.emit(Op::FunctionCall, original[1], renumbered(original[2], copy), callee, arguments);
    return {};
  }

  /// Debug information describes the original, and is left out.
  Result<void> copy_instruction(Instruction instruction, const Copy& copy, Code& code) const {
    const bool is_debug_info =
        instruction.op() == Op::ExtInst &&
        index.definition(instruction[3]).string(2).find("DebugInfo") != std::string_view::npos;
    if (is_debug_info || lines.is_marker(instruction)) return {};
    Word* words = code.extend(instruction.size());
    std::ranges::copy(instruction.words(), words);
    if (index.for_each_id(instruction, [&](std::uint32_t at) { words[at] = renumbered(words[at], copy); }))
      return {};
    return fail(codes::probe_off, "the shader has an instruction that is newer than this Kiln");
  }

  static Id renumbered(Id id, const Copy& copy) {
    const auto found = copy.ids.find(id);
    return found != copy.ids.end() ? found->second : id;
  }

  [[nodiscard]] Word site_of(Instruction mark) const {
    return word(index.constant_value(mark[4]).value_or(0));
  }

  void end_segment(BlockCopy& out) {
    if (out.marks.empty()) return;
    const auto [known, is_new] =
        segments_.try_emplace({site_of(out.marks.front()), out.is_in_loop}, word(map_.segments.size()));
    if (is_new) {
      map_.segments.push_back({.is_in_loop = out.is_in_loop});
      for (const Instruction mark : out.marks) map_.segments.back().sites.push_back(site_of(mark));
    }
    if (out.staged.words() + 1 + out.values.size() > log_.batch_words()) flush(out);
    log_.stage(out.code, out.staged, known->second, out.values);
    out.marks.clear();
    out.values.clear();
  }

  void flush(BlockCopy& out) {
    emit_call(out.code, log_.flushing(out.staged, out.is_in_loop ? Flush::in_loop : Flush::once));
    note_flush(out.staged);
  }

  void note_flush(PathState& staged) {
    if (staged.words() > few_staged_words) ++large_flushes_;
    staged = {{}, large_flushes_};
  }

  void emit_call(Code& code, Id function) {
    code.emit(Op::FunctionCall, void_type, rewriter.new_id(), function);
  }

  const WordBuffer trace_;
  ProbeLog log_;
  Id mark_;
  ProbeMap& map_;
  std::unordered_set<Id> loop_headers_;
  std::unordered_set<Id> looping_blocks_;
  std::unordered_set<Id> merge_blocks_;
  /// By first site, and whether it is in a loop. The copies of a function share theirs.
  std::map<std::pair<Word, bool>, Word> segments_;
  std::size_t large_flushes_ = 0;
};

}  // namespace

Result<void> log_marked_values(Module& module, const Reflection& entry, const ProbeOptions& options, Id mark,
                               ProbeMap& map) {
  return LogPlacer(module, entry, options, mark, map).run();
}

}  // namespace kiln::instrument
