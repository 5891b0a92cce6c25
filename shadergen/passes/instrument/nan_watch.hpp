// Finds where NaNs come from.
#pragma once

#include <kiln/probe.hpp>

#include "shadergen/passes/instrument/tracing.hpp"

namespace kiln::instrument {

/// How many of the trace's first words must be zero at the start, but for the place.
inline constexpr std::uint32_t nan_trace_words = 1U << 16;

/// It numbers this many lines.
inline constexpr std::uint32_t max_nan_lines = nan_trace_words / 4;
/// Magenta.
inline constexpr std::array<float, 4> nan_colour{1, 0, 1, 1};

struct NanWatchOptions {
  /// Where the trace is.
  std::uint32_t set = 0;
  /// The device's. NaNs are followed through shared memory if the shader uses half of it at most.
  std::uint32_t shared_memory_bytes = 0;
  std::span<const SpecValue> specialization;
  std::uint32_t binding = report_binding;
  /// The output at which a fragment writes 0, or one more than the position of its NaN's site.
  std::optional<std::uint32_t> id_location;
};

/// Makes a valid module report, for each NaN that it writes to an output, an image or a buffer, the line that
/// made or read it. Such a colour becomes magenta. A vertex shader's outputs count, but for its built-ins. It
/// must be legalized afterwards.
[[nodiscard]] Result<std::vector<Site>> watch_for_nans(spirv::Module& module, const Reflection& entry,
                                                       const NanWatchOptions& options);

/// Makes a valid module set the word `flag` of the trace wherever `watch_for_nans` would report. That costs
/// the driver next to nothing, and the colours stay as they are. Returns a private variable that is 1 in
/// such an invocation.
spirv::Id flag_nans(spirv::Module& module, const Reflection& entry, std::uint32_t set, std::uint32_t flag);

/// One for each line. `seen` may have a word for each id that `id_location` gets: 0, or else one more than a
/// pixel that has kept the id, as y << 16 | x. That pixel is then the example, with the tag `tag_if_seen`.
[[nodiscard]] std::vector<NanSource> read_nans(std::span<const Site> sites,
                                               std::span<const std::uint32_t> words,
                                               std::span<const std::uint32_t> seen = {},
                                               std::uint32_t tag_if_seen = 0);

}  // namespace kiln::instrument
