#include "engine/layer/inspection.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "engine/layer/pipelines/tint.hpp"

namespace kiln::layer {
namespace {

InspectedStage describe_stage(const ProgramStage& stage) {
  InspectedStage described{stage.stage};
  if (stage.module == nullptr || !stage.module->match) return described;
  const SourceMatch& match = *stage.module->match;
  if (match.source) described.file = match.source->file;
  described.found_by = match.source ? std::string(to_string(match.evidence)) : match.refusal;
  for (const std::filesystem::path& other : match.others)
    described.found_by +=
        (&other == match.others.data() ? ". These fit too: " : ", ") + to_utf8(other.filename());
  return described;
}

}  // namespace

InspectedDevice::Activity Inspection::activity() {
  const VkExtent2D size = parts_.pictures.size();
  return {parts_.census.frame() - 1, {size.width, size.height}};
}

std::span<const InspectedPipeline> Inspection::pipelines() {
  listed_until_ = Clock::now() + std::chrono::seconds(2);
  list_.clear();
  for (const auto& pipeline : parts_.objects.pipelines()) list_.push_back(describe(*pipeline));
  std::erase_if(times_, [&](const auto& entry) { return !parts_.objects.pipeline_with_id(entry.first); });
  return list_;
}

InspectedPipeline Inspection::describe(const ProgramPipeline& pipeline) const {
  const VkExtent2D area = pipeline.render_area;
  InspectedPipeline described{.id = pipeline.id,
                              .debug_name = parts_.objects.name_of(pipeline),
                              .pipeline = parts_.reloads.pipeline_of(pipeline.id),
                              .passed_through = pipeline.refusal,
                              .is_used = pipeline.used_in >= parts_.census.recent_start(),
                              .size = {area.width, area.height},
                              .highlight = parts_.reloads.highlight_of(pipeline.id),
                              .can_tint = can_tint(pipeline),
                              .can_hide = true};
  for (const ProgramStage& stage : pipeline.stages) described.stages.push_back(describe_stage(stage));
  const auto times = times_.find(pipeline.id);
  if (times != times_.end() && described.is_used && described.highlight != Highlight::hidden)
    described.gpu_milliseconds = times->second.frame_before.value_or(times->second.sum);
  return described;
}

void Inspection::follow(std::uint64_t id) {
  if (const auto pipeline = parts_.objects.pipeline_with_id(id)) parts_.reloads.select(pipeline);
}

void Inspection::highlight(std::uint64_t id, Highlight highlight) {
  if (const auto pipeline = parts_.objects.pipeline_with_id(id))
    parts_.reloads.highlight(pipeline, highlight);
}

bool Inspection::take_turn_at_timing() {
  // Two timestamps cost several times as much as a bind and a draw.
  constexpr std::uint64_t runs_for_each_frame = 100;
  constexpr std::uint64_t most_frames_between = 1000;
  const std::uint64_t frame = parts_.census.frame();
  if (!wants_times_ || !wants_uses() ||
      frame < timed_in_ + std::min(runs_timed_ / runs_for_each_frame, most_frames_between))
    return false;
  timed_in_ = frame;
  runs_timed_ = 0;
  return true;
}

void Inspection::add_times(std::span<const Submissions::FrameTime> times) {
  runs_timed_ += times.size();
  for (const auto& [frame, time] : times) {
    const std::shared_ptr<ProgramPipeline> pipeline = parts_.objects.pipeline_with_key(time.key);
    if (!pipeline) continue;
    Times& known = times_[pipeline->id];
    if (frame > known.frame) {
      if (known.frame != 0) known.frame_before = known.sum;
      known.frame = frame;
      known.sum = 0;
    }
    if (frame == known.frame) known.sum += time.milliseconds;
  }
}

}  // namespace kiln::layer
