// Records what one invocation computes, line by line, on the real driver.
//
//   probe.cpp            marks the values that people want to see
//   probe_placement.cpp  groups the marks, and decides where in the program they are written out
//   probe_log.cpp        generates the code that writes them
//   probe_exit.cpp       records how each invocation ended, and paints a value in place of the colour
//   probe_trace.cpp      reads all that back
//   probe_text.cpp       puts it in words
#pragma once

#include <kiln/probe.hpp>

#include "shadergen/passes/instrument/loop_budget.hpp"
#include "shadergen/passes/instrument/tracing.hpp"

namespace kiln::instrument {

/// The trace, after the place and the loop report.
namespace probe_layout {
inline constexpr std::uint32_t max_sites = 30'000;

/// The host sets these three. The first is the position, from 0, of the first invocation that gets a log.
inline constexpr std::uint32_t first_logged = 5;
/// Floats: a value is painted as (value - least) * scale.
inline constexpr std::uint32_t paint_least = 6;
inline constexpr std::uint32_t paint_scale = 7;

inline constexpr std::uint32_t invocation_count = trace_start_words;
/// For `flag_nans`.
inline constexpr std::uint32_t nan_flag = trace_start_words + 1;
/// The words from here to the census are for what the host's attachment of fragment ids has kept.
inline constexpr std::uint32_t kept_ids = 64;

/// Overdraw runs many invocations at one pixel, and so does a pass that repeats. The census gives each two
/// rows: (tag, depth, whether it ran to its end, whether it wrote a NaN), and its colour.
inline constexpr std::uint32_t row_words = WordBuffer::row_words;
inline constexpr std::uint32_t first_census_row = 128;
inline constexpr std::uint32_t census_rows = 2;
inline constexpr std::uint32_t max_listed = 1U << 16;

/// As many invocations as there is room for also have a log, which is a series of batches. A batch takes
/// whole rows, and holds:
///
///   its number in the map, from 1
///   its masks, which say what ran
///   its values
///   if it closes the log: a run count for each segment in a loop, and a last word of 1
inline constexpr std::uint32_t first_log_row = first_census_row + census_rows * max_listed;
inline constexpr std::uint32_t all_log_rows = trace_words / row_words - first_log_row;
inline constexpr std::uint32_t max_log_rows = all_log_rows / 6;

/// Such a value takes a bit of a mask, after its segment's, and no word.
inline bool is_flag(const Site& site) { return site.base == BaseType::boolean && site.components == 1; }
}  // namespace probe_layout

struct ProbeOptions {
  /// It writes to `report_binding` of this set.
  std::uint32_t set = 0;
  /// Holds many values back, and writes them in a loop with one store. A CPU driver compiles a store as
  /// slowly as twenty lines of arithmetic, whereas a GPU has no registers to spare.
  bool large_batches = false;
  /// A value to write in place of the colours. If an edit has moved it, the nearest of its name stands in.
  std::optional<ValuePlace> painted;
  /// The output at which a fragment writes its position in the census, from 1.
  std::optional<std::uint32_t> id_location;
  /// Has the depth and stencil tests run first, unless the shader discards, or writes memory or its depth.
  /// Any fragment that runs has then passed them, whatever they are.
  bool prefers_early_tests = false;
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

  struct Painted {
    std::uint32_t site = 0;
    /// Private variables, which hold its latest run.
    std::array<spirv::Id, 4> words{};
    spirv::Id has_run = 0;
  };

  [[nodiscard]] std::uint32_t log_count() const { return probe_layout::all_log_rows / log_rows; }

  std::vector<Site> sites;
  std::vector<Segment> segments;
  /// Within a batch, what has run did so in this order.
  std::vector<std::vector<Run>> masks;
  std::vector<Batch> batches;
  /// Enough for any run of the shader, up to `max_log_rows`.
  std::uint32_t log_rows = 1;
  /// When a batch does not fit below this row, the log is full. Only its closing batch follows, from here.
  std::uint32_t usable_rows = 0;
  /// To pass on to `limit_loops`.
  ProbeExemptions exemptions;
  /// Private variables: the invocation's position in the census, from 1, and a fragment's tag.
  spirv::Id number = 0;
  spirv::Id tag = 0;
  /// Absent unless the shader has the value that was asked for, and a colour of floats to put it in.
  std::optional<Painted> painted;

  bool has_colour = false;
  bool tests_early = false;
  /// It writes gl_SampleMask, so a fragment that passes the tests may still cover nothing.
  bool masks_samples = false;
};

/// Makes a valid module record its inputs, assignments, conditions, returns and image writes, and the last
/// value of any other line. It must be legalized afterwards. The trace must start as zeros, but for what the
/// host sets.
[[nodiscard]] Result<ProbeMap> add_probe(spirv::Module& module, const Reflection& entry,
                                         const ProbeOptions& options);
/// Follows `add_probe`. Without it the logs are written, but the census takes every fragment for discarded.
void add_probe_exit(spirv::Module& module, const Reflection& entry, const ProbeOptions& options,
                    ProbeMap& map);

/// Writes the code that finds the first row of an invocation's entry.
inline spirv::Id census_row(FunctionWriter& f, spirv::Id word_type, spirv::Id position) {
  const spirv::Id offset =
      f.value(spirv::Op::IMul, word_type, position, f.constant(probe_layout::census_rows));
  return f.value(spirv::Op::IAdd, word_type, offset, f.constant(probe_layout::first_census_row));
}

struct Census {
  /// A fragment's fate is `discarded`, or else still unknown.
  std::vector<ProbedInvocation> invocations;
  /// Of the first `max_listed`.
  std::vector<std::uint32_t> tags;
};

[[nodiscard]] Census read_census(const ProbeMap& map, Stage stage, std::span<const std::uint32_t> words);

struct ProbeReading {
  /// It has the count of invocations, and what the log holds.
  ProbeTrace trace;
  /// A log has no end. Mesa 22's lavapipe ends all loops after 65,535 iterations, and counts those of large
  /// batches among them.
  bool is_broken_off = false;
};

/// Reads a log, which is that of the invocation so many places after `first_logged`.
[[nodiscard]] ProbeReading read_probe(const ProbeMap& map, std::span<const std::uint32_t> words,
                                      std::uint32_t log = 0);

}  // namespace kiln::instrument
