// Records what one invocation computes, line by line, on the real driver.
#pragma once

#include <kiln/probe.hpp>

#include "shadergen/passes/instrument/tracing.hpp"

namespace kiln::instrument {

/// The trace, after the place.
namespace probe_layout {
inline constexpr std::uint32_t max_sites = 8000;
/// Overdraw runs several invocations at one pixel, and so does a pass that repeats.
inline constexpr std::uint32_t max_invocations = 8;

inline constexpr std::uint32_t invocation_count = 3;
inline constexpr std::uint32_t record_count = 4;
/// By invocation.
inline constexpr std::uint32_t depths = 8;
/// By invocation, then site.
inline constexpr std::uint32_t run_counts = depths + max_invocations;
inline constexpr std::uint32_t records = trace_header_words;
/// A position in the run counts, which names the invocation and the site, and then the value.
inline constexpr std::uint32_t record_words = 5;
inline constexpr std::uint32_t max_records = (trace_words - records) / record_words;
static_assert(run_counts + max_invocations * max_sites <= records);
}  // namespace probe_layout

/// Makes a valid module record its assignments, conditions, returns and image writes, and the last value of
/// any other line. It writes to `report_binding` of `set`, and must be legalized afterwards.
[[nodiscard]] Result<std::vector<Site>> add_probe(spirv::Module& module, const Reflection& entry,
                                                  std::uint32_t set);

[[nodiscard]] ProbeTrace read_probe(std::span<const Site> sites, std::span<const std::uint32_t> words);

}  // namespace kiln::instrument
