#include "engine/runtime/loop_reports.hpp"

#include <algorithm>

#include "engine/runtime/memory_updates.hpp"

namespace kiln::runtime {
namespace {

/// A frame that tries again costs a whole budget, so most frames must not.
constexpr std::uint32_t frames_between_retries = 32;

bool stops_loops_early(const gpu::Vulkan& vk) {
  return vk.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

/// Calls `visit(stage, range)` for each report of the plain pipeline and of the twin.
void for_each_report(const PipelineVersion& version, const auto& visit) {
  for (const LazyPipeline* pipeline : {version.plain.get(), version.twin.get()}) {
    for (std::size_t stage = 0; pipeline != nullptr && stage < pipeline->stages().size(); ++stage) {
      if (const MemoryRange& range = pipeline->stages()[stage]->report()) visit(stage, range);
    }
  }
}

const instrument::LoopPlace* reported_loop(const PipelineVersion& version) {
  const instrument::LoopPlace* found = nullptr;
  for_each_report(version, [&](std::size_t stage, const MemoryRange& range) {
    const instrument::LoopReport report{range->words()[0], range->words()[1]};
    const std::uint32_t number = report.culprit != 0 ? report.culprit : report.any_loop;
    const std::vector<instrument::LoopPlace>& loops = version.stages[stage].code->loops;
    if (found == nullptr && number != 0 && number <= loops.size()) found = &loops[number - 1];
  });
  return found;
}

}  // namespace

instrument::LoopBudget loop_budget_of(const Environment& environment) {
  if (!environment.device) return {.iterations = environment.desc.loop_budget};
  const gpu::Vulkan& vk = (*environment.device)->vk;
  return {.iterations = environment.desc.loop_budget,
          .stops_early = stops_loops_early(vk),
          .shared_memory_bytes = vk.properties.limits.maxComputeSharedMemorySize};
}

std::vector<MemoryRange> report_ranges(const PipelineVersion& version) {
  std::vector<MemoryRange> ranges;
  for_each_report(version, [&](std::size_t /*stage*/, const MemoryRange& range) { ranges.push_back(range); });
  return ranges;
}

void LoopReports::expect(Pipeline pipeline, const std::shared_ptr<const PipelineVersion>& version) {
  forget(pipeline);
  if (!report_ranges(*version).empty()) writers_[pipeline] = {version};
}

void LoopReports::follow(Pipeline pipeline, const std::shared_ptr<const PipelineVersion>& version) {
  if (const auto found = writers_.find(pipeline); found != writers_.end()) found->second.version = version;
}

void LoopReports::listen_to(Pipeline pipeline) {
  if (const auto found = writers_.find(pipeline); found != writers_.end()) found->second.is_heard = true;
}

std::vector<LoopReports::Report> LoopReports::begin_frame(const gpu::Vulkan& vk, const gpu::Frame& frame) {
  std::vector<Report> reports;
  for (auto& [pipeline, writer] : writers_) {
    if (!writer.is_heard && stops_loops_early(vk)) retry_if_due(vk, frame, writer);
    const instrument::LoopPlace* loop = writer.is_heard ? reported_loop(*writer.version) : nullptr;
    if (loop == nullptr) continue;
    if (!writer.seen_in) writer.seen_in = frame.number;
    if (*writer.seen_in > frame.completed) continue;
    reports.push_back({pipeline, *loop});
    writer.is_heard = false;
  }
  if (!writers_.empty() && frame.cmd != VK_NULL_HANDLE) full_barrier(vk, frame.cmd);
  return reports;
}

void LoopReports::retry_if_due(const gpu::Vulkan& vk, const gpu::Frame& frame, Writer& writer) {
  if (reported_loop(*writer.version) == nullptr || ++writer.stopped_frames < frames_between_retries) return;
  writer.stopped_frames = 0;
  if (frame.cmd != VK_NULL_HANDLE) full_barrier(vk, frame.cmd);
  for (const MemoryRange& range : report_ranges(*writer.version)) {
    if (frame.cmd != VK_NULL_HANDLE) {
      vk.CmdFillBuffer(frame.cmd, range->buffer(), range->offset(), range->words().size_bytes(), 0);
    } else {
      std::ranges::fill(range->words(), 0);
    }
  }
}

}  // namespace kiln::runtime
