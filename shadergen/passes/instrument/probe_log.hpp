// Generates the code with which a probed invocation writes its log.
//
// A segment that runs sets its bit in a mask, and stages its values in a batch of private words. Both places
// are fixed, so the driver sees only copies between registers. A flush then moves the batch to the log.
#pragma once

#include <map>

#include "shadergen/passes/instrument/probe.hpp"

namespace kiln::instrument {

/// What may have been staged at a point of the program, on any path to it.
struct Staged {
  /// By mask: the bits that may be set.
  std::map<spirv::Word, spirv::Word> masks;
  spirv::Word value_words = 0;

  [[nodiscard]] spirv::Word words() const { return value_words + spirv::word(masks.size()); }
  void join(const Staged& other);
};

class ProbeLog {
 public:
  /// The most words that a segment's sites may have together.
  static constexpr spirv::Word max_segment_words = 30;

  /// It fills in the map's masks and batches.
  ProbeLog(spirv::Rewriter& rewriter, const WordBuffer& trace, bool large_batches, ProbeMap& map);

  [[nodiscard]] spirv::Word batch_words() const;

  /// Gives the running invocation the log of that number. Without this it writes nothing. Call it after
  /// `finish`.
  void open(FunctionWriter& function, spirv::Id number) const;

  /// Stages a run of the segment. Along any path, the calls must come in the order in which the code runs.
  void stage(spirv::Code& code, Staged& staged, spirv::Word segment, spirv::Words values);

  enum class Flush : std::uint8_t { once, in_loop, at_return, at_discard };
  /// Returns a function to call. The last two kinds close the log.
  [[nodiscard]] spirv::Id flushing(const Staged& staged, Flush kind);

  /// Defines those functions.
  void finish();

 private:
  struct FlushFunction {
    spirv::Id id = 0;
    Staged staged;
    Flush kind{};
  };

  void define_flush(const FlushFunction& flush);
  spirv::Id count_runs(FunctionWriter& f, const Staged& staged);
  std::vector<spirv::Id> take_batch(FunctionWriter& f, const FlushFunction& flush);
  void write_in_loop(FunctionWriter& f, spirv::Words words, spirv::Id start, Flush kind);
  [[nodiscard]] std::uint64_t most_rows_before_closing() const;
  std::array<spirv::Id, probe_layout::row_words> choose_row(FunctionWriter& f, spirv::Words batch,
                                                            spirv::Id row) const;
  spirv::Id load(FunctionWriter& f, spirv::Id variable) const;

  spirv::Rewriter& rewriter_;
  const WordBuffer& trace_;
  const bool large_batches_;
  ProbeMap& map_;
  const spirv::Id bool_type_ = rewriter_.type(spirv::Op::TypeBool, {});
  const spirv::Id word_type_ = rewriter_.type(spirv::Op::TypeInt, {32, 0});
  /// A constant that `finish` defines.
  const spirv::Id usable_rows_ = rewriter_.new_id();
  /// The first free bit of the last mask.
  spirv::Word next_bit_ = 0;
  std::vector<FlushFunction> flushes_;

  // The rest are private variables.

  /// The log's next row, and the row at which it is full. Both stay 0 in an invocation that is not probed.
  const spirv::Id cursor_ = declare_private_word(rewriter_);
  const spirv::Id end_ = declare_private_word(rewriter_);
  const spirv::Id written_row_ = declare_private_word(rewriter_);
  std::vector<spirv::Id> masks_;
  std::vector<spirv::Id> values_;
  /// By segment, for those in loops.
  std::map<spirv::Word, spirv::Id> run_counts_;
};

}  // namespace kiln::instrument
