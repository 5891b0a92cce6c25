// What a pipeline's code costs, as the driver counts it. A driver gives figures only of a pipeline that was
// created to capture them, which may bypass its caches. So on request this builds one more, on a thread that
// no edit waits for, reads its figures and destroys it. It has the shaders as they were written: no loop
// budget, no twin, and none of Kiln's pipeline libraries.
#pragma once

#include <set>

#include <kiln/runtime.hpp>

#include "engine/runtime/once.hpp"
#include "engine/runtime/slot_table.hpp"
#include "shadergen/base/job_queue.hpp"

namespace kiln::runtime {

/// Only the render thread may call it.
class Statistics {
 public:
  Statistics(const Environment& environment, SlotTable& slots);

  /// Call it when the slot has another version. It only remembers the code, and builds nothing.
  void note_version(const Slot& slot);
  void forget(Pipeline pipeline) { entries_.erase(pipeline); }
  /// Puts finished figures in the slots' status.
  void deliver();
  void wait_until_idle() { jobs_.wait_until_idle(); }

  StatisticsState request(Pipeline pipeline);
  void set_builder(Pipeline pipeline, StatisticsBuilder builder);

 private:
  /// Of one save's code.
  struct Measurement {
    /// A job takes these two away.
    std::shared_ptr<const PipelineInputs> inputs;
    LazyPipeline::Stages stages;
    Once<Result<std::vector<PipelineStatistic>>> figures;
  };
  struct Entry {
    /// Saves with the same code share their plain pipeline, so a new one means new code.
    std::weak_ptr<LazyPipeline> plain;
    std::shared_ptr<Measurement> newest;
    /// It may be null.
    std::shared_ptr<Measurement> previous;
    bool is_delivered = false;
    /// The host's, which takes the place of the configuration's.
    StatisticsBuilder builder;
  };

  void measure_later(const std::shared_ptr<Measurement>& measurement, const StatisticsBuilder& builder);

  const Environment& environment_;
  SlotTable& slots_;
  bool is_supported_;
  std::map<Pipeline, Entry> entries_;
  /// Those with a measurement under way.
  std::set<Pipeline> awaited_;
  /// Last, so that its job stops first.
  JobQueue jobs_;
};

}  // namespace kiln::runtime
