// Records what one invocation computes, line by line, on the real driver.
//
//   probe.cpp            marks the values that people want to see
//   probe_placement.cpp  groups the marks, and decides where in the program they are written out
//   probe_log.cpp        generates the code that writes them
//   probe_trace.cpp      reads them back
#pragma once

#include <kiln/probe.hpp>

#include "shadergen/passes/instrument/loop_budget.hpp"
#include "shadergen/passes/instrument/tracing.hpp"

namespace kiln::instrument {

/// The trace, after the place and the loop report.
namespace probe_layout {
inline constexpr std::uint32_t max_sites = 30'000;
/// Overdraw runs several invocations at one pixel, and so does a pass that repeats.
inline constexpr std::uint32_t max_invocations = 8;

inline constexpr std::uint32_t invocation_count = trace_start_words;
/// For `flag_nans`.
inline constexpr std::uint32_t nan_flag = trace_start_words + 1;

/// Each invocation has a log, which is a series of batches. A batch takes whole rows, and holds:
///
///   its number in the map, from 1
///   its masks, which say what ran
///   its values
///   if it closes the log: the fragment's depth, a run count for each segment in a loop, and a last word of 1
inline constexpr std::uint32_t row_words = WordBuffer::row_words;
inline constexpr std::uint32_t first_log_row = nan_flag / row_words + 1;
inline constexpr std::uint32_t log_rows = (trace_words / row_words - first_log_row) / max_invocations;

/// Such a value takes a bit of a mask, after its segment's, and no word.
inline bool is_flag(const Site& site) { return site.base == BaseType::boolean && site.components == 1; }
}  // namespace probe_layout

struct ProbeOptions {
  /// It writes to `report_binding` of this set.
  std::uint32_t set = 0;
  /// Holds many values back, and writes them in a loop with one store. A CPU driver compiles a store as
  /// slowly as twenty lines of arithmetic, whereas a GPU has no registers to spare.
  bool large_batches = false;
};

/// What a trace's numbers stand for.
struct ProbeMap {
  /// Sites that always run together, in their order.
  struct Segment {
    std::vector<std::uint32_t> sites;
    /// Its later runs may be missing from a log, which has their count instead.
    bool is_in_loop = false;
  };

  /// A place in the program at which a segment runs.
  struct Run {
    std::uint32_t segment = 0;
    std::uint32_t bit = 0;
    /// The position of its first word among its batch's values.
    std::uint32_t first_value = 0;
  };
  struct Batch {
    std::vector<std::uint32_t> masks;
    std::uint32_t value_words = 0;
    std::uint32_t rows = 0;
    bool closes = false;
  };

  std::vector<Site> sites;
  std::vector<Segment> segments;
  /// Within a batch, what has run did so in this order.
  std::vector<std::vector<Run>> masks;
  std::vector<Batch> batches;
  /// When a batch does not fit below this row, the log is full. Only its closing batch follows, from here.
  std::uint32_t usable_rows = 0;
  /// To pass on to `limit_loops`.
  ProbeExemptions exemptions;
};

/// Makes a valid module record its assignments, conditions, returns and image writes, and the last value of
/// any other line. It must be legalized afterwards, and the whole trace must start as zeros.
[[nodiscard]] Result<ProbeMap> add_probe(spirv::Module& module, const Reflection& entry,
                                         const ProbeOptions& options);

struct ProbeReading {
  ProbeTrace trace;
  /// A log has no end. Mesa 22's lavapipe ends all loops after 65,535 iterations, and counts those of large
  /// batches among them.
  bool is_broken_off = false;
};

[[nodiscard]] ProbeReading read_probe(const ProbeMap& map, std::span<const std::uint32_t> words);

}  // namespace kiln::instrument
