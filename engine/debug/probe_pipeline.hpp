// A copy of a pipeline, one of whose shaders writes a trace.
#pragma once

#include <kiln/debug.hpp>

#include "engine/runtime/pipeline_version.hpp"
#include "shadergen/passes/instrument/probe.hpp"

namespace kiln::debug {

struct ProbePipelineDesc {
  Watch::Kind kind{};
  std::optional<ValuePlace> painted;
  /// As the host gave it.
  DrawDesc draw;
  /// As in ProbeOptions.
  bool large_batches = false;
  /// The fragment that is wanted may be one that fails the tests, and must run all the same.
  bool runs_hidden = false;
};

struct ProbePipeline {
  std::shared_ptr<runtime::LazyPipeline> pipeline;
  /// What the trace's numbers stand for. The NaN finder has only sites.
  instrument::ProbeMap map;
  Stage stage = Stage::fragment;
  /// All that is known of the tests, and the location at which it does write ids.
  DrawDesc draw;
  /// The device runs a pixel's fragments in the order of their primitives.
  bool runs_in_order = false;
};

/// Calls the driver. Fails with "probe-off" and the reason when the pipeline cannot be probed.
[[nodiscard]] Result<ProbePipeline> build_probe_pipeline(const runtime::Environment& environment,
                                                         const runtime::PipelineVersion& version,
                                                         const ProbePipelineDesc& desc);

}  // namespace kiln::debug
