// The trace as the host sees it: what it starts with, and the report that its words make.
#pragma once

#include "engine/debug/probe_pipeline.hpp"

namespace kiln::debug {

/// Which of the invocations at a place have logs, and which the user has been shown. It lasts from one
/// capture to the next, since only a frame's census tells which invocation is wanted.
struct Focus {
  std::uint32_t first_logged = 0;
  /// Of the fragment that Watch::invocation named. A GPU may run it in another position in the next frame.
  std::uint32_t tag = 0;
};

/// The trace's first words. The rest must be zeros.
[[nodiscard]] std::array<std::uint32_t, instrument::trace_start_words> trace_start(const Watch& watch,
                                                                                   const Focus& focus);
/// The part of the trace that a kind of watch uses.
[[nodiscard]] VkDeviceSize trace_bytes(Watch::Kind kind);
/// The part of that which takes what the host's attachment of ids has kept. It has no buffer.
[[nodiscard]] VkDescriptorBufferInfo kept_ids_range(Watch::Kind kind);

struct CaptureReading {
  /// Absent if the invocation that is wanted had no log. The focus is then on it, for the next capture.
  std::optional<WatchReport> report;
  /// As in ProbeReading.
  bool is_broken_off = false;
};

[[nodiscard]] CaptureReading read_capture(const ProbePipeline& probe, const Watch& watch,
                                          std::span<const std::uint32_t> words, Focus& focus);

}  // namespace kiln::debug
