#include "shadergen/passes/instrument/probe_log.hpp"

#include <algorithm>

namespace kiln::instrument {
namespace {

using namespace spirv;
using probe_layout::row_words;

constexpr Word large_batch_words = 256;
constexpr Word small_batch_words = 31;
/// A loop costs the driver more than storing this many words row by row.
constexpr Word max_unrolled_words = 2 * row_words;
constexpr Word mask_bits = 32;

bool closes_log(ProbeLog::Flush kind) { return kind >= ProbeLog::Flush::at_return; }

}  // namespace

void Staged::join(const Staged& other) {
  for (const auto& [mask, bits] : other.masks) masks[mask] |= bits;
  value_words = std::max(value_words, other.value_words);
}

ProbeLog::ProbeLog(Rewriter& rewriter, const WordBuffer& trace, bool large_batches, ProbeMap& map)
    : rewriter_(rewriter), trace_(trace), large_batches_(large_batches), map_(map) {}

Word ProbeLog::batch_words() const { return large_batches_ ? large_batch_words : small_batch_words; }

Id ProbeLog::load(FunctionWriter& f, Id variable) const { return f.value(Op::Load, word_type_, variable); }

void ProbeLog::open(FunctionWriter& function, Id number) const {
  const Id offset = function.value(Op::IMul, word_type_, number, function.constant(map_.log_rows));
  const Id start =
      function.value(Op::IAdd, word_type_, offset, function.constant(probe_layout::first_log_row));
  function.store(cursor_, start);
  function.store(end_, function.value(Op::IAdd, word_type_, start, usable_rows_));
}

void ProbeLog::stage(Code& code, Staged& staged, Word segment, Words values) {
  const std::vector<Word>& sites = map_.segments[segment].sites;
  const auto is_flag = [&](Word site) { return probe_layout::is_flag(map_.sites[site]); };
  if (masks_.empty() || next_bit_ + 1 + word(std::ranges::count_if(sites, is_flag)) > mask_bits) {
    masks_.push_back(declare_private_word(rewriter_));
    map_.masks.emplace_back();
    next_bit_ = 0;
  }
  map_.masks.back().push_back({segment, next_bit_, staged.value_words});
  staged.masks[word(masks_.size() - 1)] |= 1U << next_bit_;

  const auto value = [&](Op op, auto... operands) {
    const Id result = rewriter_.new_id();
    code.emit(op, word_type_, result, operands...);
    return result;
  };
  Id bits = rewriter_.uint_constant(1U << next_bit_++);
  for (const Word site : sites) {
    const Words own = values.first(map_.sites[site].words());
    values = values.subspan(own.size());
    if (is_flag(site)) {
      bits = value(Op::BitwiseOr, bits,
                   value(Op::ShiftLeftLogical, own[0], rewriter_.uint_constant(next_bit_++)));
      continue;
    }
    for (const Id component : own) {
      if (values_.size() == staged.value_words) values_.push_back(declare_private_word(rewriter_));
      code.emit(Op::Store, values_[staged.value_words++], component);
    }
  }
  code.emit(Op::Store, masks_.back(), value(Op::BitwiseOr, value(Op::Load, masks_.back()), bits));
}

Id ProbeLog::flushing(const Staged& staged, Flush kind) {
  return flushes_.emplace_back(FlushFunction{rewriter_.new_id(), staged, kind}).id;
}

void ProbeLog::finish() {
  for (Word segment = 0; segment < map_.segments.size(); ++segment) {
    if (map_.segments[segment].is_in_loop) run_counts_[segment] = declare_private_word(rewriter_);
  }
  Word closing_rows = 0;
  for (const FlushFunction& flush : flushes_) {
    define_flush(flush);
    map_.exemptions.functions.push_back(flush.id);
    if (closes_log(flush.kind)) closing_rows = std::max(closing_rows, map_.batches.back().rows);
  }
  map_.exemptions.is_probed = end_;
  map_.usable_rows = word(
      std::min<std::uint64_t>(most_rows_before_closing() + 1, probe_layout::max_log_rows - closing_rows));
  map_.log_rows = map_.usable_rows + closing_rows;
  rewriter_.append(Section::globals).emit(Op::Constant, word_type_, usable_rows_, map_.usable_rows);
}

/// A batch in a loop is written only if it holds one of a segment's first runs, or a run from outside loops.
std::uint64_t ProbeLog::most_rows_before_closing() const {
  std::uint64_t outside_loops = 0;
  std::uint64_t largest_in_loop = 0;
  for (std::size_t at = 0; at < flushes_.size(); ++at) {
    const std::uint64_t rows = map_.batches[at].rows;
    if (flushes_[at].kind == Flush::once) outside_loops += rows;
    if (flushes_[at].kind == Flush::in_loop) largest_in_loop = std::max(largest_in_loop, rows);
  }
  std::uint64_t runs = std::uint64_t{max_probed_runs} * run_counts_.size();
  for (const std::vector<ProbeMap::Run>& mask : map_.masks) runs += mask.size();
  return outside_loops + largest_in_loop * runs;
}

/// void flush() {
///   if (is_wanted && cursor + rows < end) log[cursor .. cursor + rows] = batch;
///   if (is_wanted) cursor = min(cursor + rows, end);
/// }
void ProbeLog::define_flush(const FlushFunction& flush) {
  FunctionWriter f(rewriter_, {}, flush.id);
  const Id is_wanted = count_runs(f, flush.staged);
  const std::vector<Id> words = take_batch(f, flush);
  const Id start = load(f, cursor_);
  const Id end = load(f, end_);
  Id writes = 0;
  if (closes_log(flush.kind)) {
    writes = f.value(Op::INotEqual, bool_type_, end, f.constant(0));
    // A demoted fragment runs on.
    f.store(end_, f.constant(0));
  } else {
    const Id stop = f.value(Op::IAdd, word_type_, start, f.constant(map_.batches.back().rows));
    const Id fits = f.value(Op::ULessThan, bool_type_, stop, end);
    writes = f.value(Op::LogicalAnd, bool_type_, is_wanted, fits);
    const Id next = f.value(Op::Select, word_type_, fits, stop, end);
    f.store(cursor_, f.value(Op::Select, word_type_, is_wanted, next, start));
  }

  f.when(writes, [&] {
    if (large_batches_ && (closes_log(flush.kind) || words.size() > max_unrolled_words))
      return write_in_loop(f, words, start, flush.kind);
    for (std::size_t at = 0; at < words.size(); at += row_words) {
      const Id row = f.value(Op::IAdd, word_type_, start, f.constant(word(at / row_words)));
      trace_.store_row(f, row, {words[at], words[at + 1], words[at + 2], words[at + 3]});
    }
  });
  f.finish();
}

/// Returns whether the batch holds any of a segment's first runs. Counting here, and not in the segments,
/// keeps the counts out of the shader's branches.
Id ProbeLog::count_runs(FunctionWriter& f, const Staged& staged) {
  Id wanted = f.constant(0);
  for (const auto& [mask, possible] : staged.masks) {
    const Id bits = load(f, masks_[mask]);
    Word outside_loops = 0;
    for (const ProbeMap::Run& run : map_.masks[mask]) {
      if ((possible >> run.bit & 1) == 0) continue;
      const auto count = run_counts_.find(run.segment);
      if (count == run_counts_.end()) {
        outside_loops |= 1U << run.bit;
        continue;
      }
      const Id shifted = f.value(Op::ShiftRightLogical, word_type_, bits, f.constant(run.bit));
      const Id ran = f.value(Op::BitwiseAnd, word_type_, shifted, f.constant(1));
      const Id before = load(f, count->second);
      f.store(count->second, f.value(Op::IAdd, word_type_, before, ran));
      const Id is_early = f.value(Op::ULessThan, bool_type_, before, f.constant(max_probed_runs));
      wanted = f.value(Op::BitwiseOr, word_type_, wanted,
                       f.value(Op::Select, word_type_, is_early, ran, f.constant(0)));
    }
    wanted = f.value(Op::BitwiseOr, word_type_, wanted,
                     f.value(Op::BitwiseAnd, word_type_, bits, f.constant(outside_loops)));
  }
  return f.value(Op::INotEqual, bool_type_, wanted, f.constant(0));
}

/// Adds the batch to the map, and returns its words in whole rows. Nothing is staged afterwards.
std::vector<Id> ProbeLog::take_batch(FunctionWriter& f, const FlushFunction& flush) {
  ProbeMap::Batch& batch = map_.batches.emplace_back();
  batch.value_words = flush.staged.value_words;
  batch.closes = closes_log(flush.kind);
  std::vector<Id> words{f.constant(word(map_.batches.size()))};
  for (const auto& [mask, possible] : flush.staged.masks) {
    batch.masks.push_back(mask);
    words.push_back(load(f, masks_[mask]));
    f.store(masks_[mask], f.constant(0));
  }
  for (const Id variable : std::span(values_).first(batch.value_words)) {
    words.push_back(load(f, variable));
    f.store(variable, rewriter_.undefined(word_type_));
  }
  if (batch.closes) {
    for (const auto& [segment, count] : run_counts_) words.push_back(load(f, count));
    // A loop that the driver has ended still writes its first row, so the last word must be in another.
    words.resize(std::max<std::size_t>(words.size(), row_words) + 1, f.constant(1));
  }
  batch.rows = word((words.size() + row_words - 1) / row_words);
  words.resize(std::size_t{batch.rows} * row_words, f.constant(1));
  return words;
}

void ProbeLog::write_in_loop(FunctionWriter& f, Words words, Id start, Flush kind) {
  const Id stop = f.value(Op::IAdd, word_type_, start, f.constant(word(words.size() / row_words)));
  Id next = 0;
  const auto write_row = [&] {
    const Id row = load(f, written_row_);
    trace_.store_row(f, row, choose_row(f, words, f.value(Op::ISub, word_type_, row, start)));
    next = f.value(Op::IAdd, word_type_, row, f.constant(1));
    f.store(written_row_, next);
    return f.value(Op::ULessThan, bool_type_, next, stop);
  };
  f.store(written_row_, start);
  if (kind == Flush::in_loop) return f.repeat(write_row);

  // Mesa 22's compile time grows exponentially with a series of plain loops, but not of nested ones.
  constexpr Word page_rows = 64;
  f.repeat([&] {
    Id has_more = 0;
    f.repeat([&] {
      has_more = write_row();
      const Id in_page = f.value(Op::BitwiseAnd, word_type_, next, f.constant(page_rows - 1));
      const Id page_goes_on = f.value(Op::INotEqual, bool_type_, in_page, f.constant(0));
      return f.value(Op::LogicalAnd, bool_type_, has_more, page_goes_on);
    });
    return has_more;
  });
}

/// By a tree of selections. An array that is indexed at run time would have to live in memory, which costs
/// the driver as much as the stores that a batch saves.
std::array<Id, row_words> ProbeLog::choose_row(FunctionWriter& f, Words batch, Id row) const {
  std::vector<Id> words(batch.begin(), batch.end());
  for (Word bit = 1; words.size() > row_words; bit *= 2) {
    const Id masked = f.value(Op::BitwiseAnd, word_type_, row, f.constant(bit));
    const Id takes_second = f.value(Op::INotEqual, bool_type_, masked, f.constant(0));
    std::vector<Id> chosen;
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (at / row_words % 2 != 0) continue;
      chosen.push_back(at + row_words < words.size()
                           ? f.value(Op::Select, word_type_, takes_second, words[at + row_words], words[at])
                           : words[at]);
    }
    words = std::move(chosen);
  }
  return {words[0], words[1], words[2], words[3]};
}

}  // namespace kiln::instrument
