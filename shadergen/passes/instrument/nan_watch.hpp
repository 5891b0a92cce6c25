// Finds where NaNs come from.
#pragma once

#include <kiln/probe.hpp>

#include "shadergen/passes/instrument/tracing.hpp"

namespace kiln::instrument {

/// How many of the trace's first words must be zero at the start, but for the place.
inline constexpr std::uint32_t nan_trace_words = 1U << 16;

struct NanWatchOptions {
  /// It writes to `report_binding` of this set.
  std::uint32_t set = 0;
  /// The device's. NaNs are followed through shared memory if the shader uses half of it at most.
  std::uint32_t shared_memory_bytes = 0;
  std::span<const SpecValue> specialization;
};

/// Makes a valid module report, for each NaN that it writes to an output, an image or a buffer, the line that
/// made or read it. Such a colour becomes magenta. It must be legalized afterwards.
[[nodiscard]] Result<std::vector<Site>> watch_for_nans(spirv::Module& module, const Reflection& entry,
                                                       const NanWatchOptions& options);

/// Makes a valid module set the word `flag` of the trace wherever `watch_for_nans` would report. That costs
/// the driver next to nothing, and the colours stay as they are.
void flag_nans(spirv::Module& module, const Reflection& entry, std::uint32_t set, std::uint32_t flag);

/// One for each line.
[[nodiscard]] std::vector<NanSource> read_nans(std::span<const Site> sites,
                                               std::span<const std::uint32_t> words);

}  // namespace kiln::instrument
