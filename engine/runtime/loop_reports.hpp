// Brings back what shaders wrote when their loop budget ran out.
#pragma once

#include <map>

#include "engine/gpu/frame.hpp"
#include "engine/runtime/pipeline_version.hpp"

namespace kiln::runtime {

/// The host's budget, as it suits the device. It has no report yet.
[[nodiscard]] instrument::LoopBudget loop_budget_of(const Environment& environment);

/// The memory that the version's shaders report to.
[[nodiscard]] std::vector<MemoryRange> report_ranges(const PipelineVersion& version);

class LoopReports {
 public:
  struct Report {
    Pipeline pipeline;
    instrument::LoopPlace loop;
  };

  /// Call it when a version is swapped in.
  void expect(Pipeline pipeline, const std::shared_ptr<const PipelineVersion>& version);
  /// Call it when that version has been completed.
  void follow(Pipeline pipeline, const std::shared_ptr<const PipelineVersion>& version);
  /// Call it once a frame has completed with that version, so that earlier versions' reports are cleared.
  void listen_to(Pipeline pipeline);
  void forget(Pipeline pipeline) { writers_.erase(pipeline); }

  /// Returns each version's first report. Where a report stops shaders early, it is cleared now and then,
  /// since the loop may have been endless only at one time or for one setting.
  [[nodiscard]] std::vector<Report> begin_frame(const gpu::Vulkan& vk, const gpu::Frame& frame);

 private:
  struct Writer {
    std::shared_ptr<const PipelineVersion> version;
    bool is_heard = false;
    /// A report may be half written when it is first seen. It is whole once this frame has completed.
    std::optional<std::int64_t> seen_in;
    /// The frames that its loops have been stopped for.
    std::uint32_t stopped_frames = 0;
  };

  static void retry_if_due(const gpu::Vulkan& vk, const gpu::Frame& frame, Writer& writer);

  std::map<Pipeline, Writer> writers_;
};

}  // namespace kiln::runtime
