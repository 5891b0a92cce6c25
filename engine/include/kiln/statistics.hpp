// What a pipeline's code costs, as the driver counts it: registers, spills, instructions and the like.
//
//   // in each frame that shows them:
//   if (kiln::request_statistics(runtime, pipeline).is_current) show(runtime.status(pipeline).statistics);
//
// A driver gives figures only of a pipeline that was created to capture them, which may bypass its caches. So
// Kiln builds one more pipeline, on a thread that no edit waits for, reads its figures and destroys it. That
// pipeline has the shaders as they were written: no loop budget, no twin, and none of Kiln's pipeline
// libraries. Nothing is built until it is asked for.
//
// Call these on the thread that calls `begin_frame`.
#pragma once

#include <kiln/runtime.hpp>

namespace kiln {

struct StatisticsState {
  /// PipelineStatus::statistics is of the last good save, and `previous_statistics` of the code before it.
  /// Otherwise both are of earlier saves, or empty.
  bool is_current = false;
  /// Why there will be none. Empty if there are some, or they are on their way.
  std::string unavailable;
};

/// Starts to measure the last good save and the code before it, unless that has been done. It never waits: a
/// later `begin_frame` or `wait` puts the figures in the pipeline's status.
StatisticsState request_statistics(Runtime& runtime, Pipeline pipeline);

/// Creates the request's pipeline with `flags` added to its own. It runs on a worker. The object is never
/// bound, so it needs only its `pipeline`.
using StatisticsBuilder =
    std::function<Result<PipelineObject>(const PipelineRequest& request, VkPipelineCreateFlags flags)>;

/// A pipeline of `Runtime::custom` needs one to have statistics. So does one of `Runtime::graphics` whose
/// `create` does not call GraphicsRequest::build.
void set_statistics_builder(Runtime& runtime, Pipeline pipeline, StatisticsBuilder builder);

}  // namespace kiln
