// A copy of a pipeline whose fragment or compute shader writes a trace.
#pragma once

#include <kiln/debug.hpp>

#include "engine/runtime/pipeline_version.hpp"
#include "shadergen/passes/instrument/probe.hpp"

namespace kiln::debug {

struct ProbePipeline {
  std::shared_ptr<runtime::LazyPipeline> pipeline;
  /// What the trace's numbers stand for. The NaN finder has only sites.
  instrument::ProbeMap map;
};

/// `large_batches` is as in ProbeOptions. Calls the driver. Fails with "probe-off" and the reason when the
/// pipeline cannot be probed.
[[nodiscard]] Result<ProbePipeline> build_probe_pipeline(const runtime::Environment& environment,
                                                         const runtime::PipelineVersion& version,
                                                         Watch::Kind kind, bool large_batches);

}  // namespace kiln::debug
