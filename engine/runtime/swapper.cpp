#include "engine/runtime/swapper.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/runtime/stages.hpp"

namespace kiln::runtime {
namespace {

bool is_built(const std::shared_ptr<LazyPipeline>& program) {
  return program && program->pipeline() != VK_NULL_HANDLE;
}

}  // namespace

Swapper::Swapper(const RuntimeDesc& desc) : environment_(desc), loader_(environment_) {}

Pipeline Swapper::add(PipelineConfig::Kind kind, GraphicsDesc desc,
                      std::function<void(std::span<const Shader>)> on_load) {
  const Pipeline pipeline{++last_id_};
  Slot& slot = slots_[pipeline.id];
  const auto tag = static_cast<std::uint16_t>(pipeline.id % UINT16_MAX + 1);
  slot.config = std::make_shared<const PipelineConfig>(PipelineConfig{kind, std::move(desc), tag});
  slot.on_load = std::move(on_load);
  slot.status.name = slot.config->desc.options.name;
  if (slot.status.name.empty())
    slot.status.name = std::filesystem::path(main_file(*slot.config)).filename().string();
  if (slot.status.name.empty()) slot.status.name = fmt::format("pipeline {}", pipeline.id);
  pipelines_.push_back(pipeline);
  loader_.add(pipeline.id, slot.config);
  return pipeline;
}

void Swapper::remove(Pipeline pipeline) {
  Slot* slot = find(pipeline);
  if (slot == nullptr) return;
  loader_.remove(pipeline.id);
  retire(slot->build, *slot);
  retire(slot->slice, *slot);
  unshown_.erase(pipeline.id);
  resting_.erase(pipeline.id);
  slots_.erase(pipeline.id);
  std::erase(pipelines_, pipeline);
}

void Swapper::choose(Pipeline pipeline, Choices choices) {
  Slot* slot = find(pipeline);
  if (slot == nullptr || slot->config->choices == choices) return;
  auto config = std::make_shared<PipelineConfig>(*slot->config);
  config->choices = std::move(choices);
  slot->config = config;
  loader_.add(pipeline.id, std::move(config));
}

void Swapper::begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed) {
  frame_ = frame;
  swap_finished();
  std::erase_if(unshown_, [&](std::uint64_t id) { return note_if_shown(slots_.at(id), last_completed); });
  std::erase_if(resting_,
                [&](const auto& entry) { return rebuild_if_rested(slots_.at(entry.first), entry.second); });
  if (environment_.device) {
    for (const auto& report : loop_reports_.begin_frame(device(), cmd, frame, last_completed))
      tell_of(report);
  }
  if (stand_in_) stand_in_->begin_frame({cmd, frame, last_completed});
  // Destroying a pipeline can take a driver milliseconds.
  if (auto unused = retirement_.release(last_completed); !unused.empty()) {
    loader_.jobs().run_in_background([unused = std::move(unused)] {});
  }
}

bool Swapper::bind(VkCommandBuffer cmd, Pipeline pipeline) {
  Slot* slot = find(pipeline);
  if (slot == nullptr || !slot->build || !slot->build->plain) return false;
  const PipelineVersion& build = *slot->build;
  if (!slot->first_use) {
    slot->first_use = frame_;
    unshown_.insert(pipeline.id);
  }
  if (stand_in_ && stand_in_->bind(cmd, pipeline, slot->build)) return true;
  LazyPipeline& program = choose_pipeline(*slot);
  slot->last_use = frame_;
  program.last_use = frame_;

  const VkPipelineBindPoint point = slot->config->bind_point();
  device().vk.CmdBindPipeline(cmd, point, program.pipeline());
  if (slot->slice || build.reports_loops) {
    device().instruments->bind(cmd, point, *build.layout->handle, *build.layout->instrument_set,
                               slot->slice.get(), build.reports_loops ? loop_reports_.place_for(frame_) : 0);
  }
  return true;
}

void Swapper::wait() {
  loader_.jobs().wait_until_idle();
  swap_finished();
}

Slot* Swapper::find(Pipeline pipeline) {
  const auto found = slots_.find(pipeline.id);
  return found == slots_.end() ? nullptr : &found->second;
}

Slot& Swapper::find_or_blank(Pipeline pipeline) {
  Slot* slot = find(pipeline);
  return slot != nullptr ? *slot : blank_;
}

void Swapper::swap_finished() {
  std::vector<LoadResult> outcomes = loader_.take_finished();
  for (LoadResult& outcome : outcomes) {
    Slot& slot = slots_.at(outcome.id);
    remember(outcome);
    if (outcome.built) swap_in(slot, outcome);
    slot.status.diagnostics = outcome.diagnostics;
    slot.status.files = std::move(outcome.files);
  }
  // The host hears only once the whole batch is in place. Its callbacks may add or remove pipelines.
  for (const LoadResult& outcome : outcomes) {
    // Text that is still being typed is wrong most of the time.
    if (!outcome.previewed) environment_.log(outcome.diagnostics);
    const Slot* slot = find({outcome.id});
    if (slot == nullptr || !slot->on_load || !outcome.built || outcome.built->road == Road::unchanged)
      continue;
    const auto on_load = slot->on_load;
    on_load(*outcome.built->build->shaders);
  }
}

void Swapper::remember(const LoadResult& outcome) {
  constexpr std::size_t most_records = 100;
  ++history_.count;
  if (history_.latest.size() == most_records) history_.latest.pop_front();
  ReloadRecord& record = history_.latest.emplace_back(ReloadRecord{{outcome.id}});
  if (!outcome.built || has_errors(outcome.diagnostics)) return;
  record.road = outcome.built->road;
  for (const StepTime& step : outcome.steps) record.duration += step.duration;
}

void Swapper::swap_in(Slot& slot, LoadResult& outcome) {
  if (slot.build && outcome.built->road != Road::unchanged) slot.previous_shaders = slot.build->shaders;
  retire(slot.build, slot);
  retire(slot.slice, slot);
  slot.build = outcome.built->build;
  slot.slice = std::move(outcome.built->slice);
  slot.first_use.reset();
  slot.shown = false;
  slot.step_end = Clock::now();
  unshown_.erase(outcome.id);
  resting_.erase(outcome.id);
  if (slot.slice) resting_[outcome.id] = slot.step_end + environment_.desc.numbers_rest;

  PipelineStatus& status = slot.status;
  status.shaders = *slot.build->shaders;
  if (slot.previous_shaders) status.previous_shaders = *slot.previous_shaders;
  if (const Layout* layout = slot.build->layout.get()) {
    status.layout = *layout->handle;
    status.set_layouts = layout->sets;
    status.push_constants = layout->push_constants;
  }
  ++status.revision;
  status.road = outcome.built->road;
  status.steps = std::move(outcome.steps);
  status.steps.push_back({"wait for a frame", slot.step_end - outcome.built_at});
  status.numbers_off = slot.build->numbers_off;
}

/// The twin waits until the save has been seen, so that it does not compete with it for the driver.
bool Swapper::note_if_shown(Slot& slot, std::int64_t last_completed) {
  if (*slot.first_use > last_completed) return false;
  slot.shown = true;
  slot.status.steps.push_back({"first frame", Clock::now() - slot.step_end});
  if (slot.build->twin && !is_built(slot.build->twin) && !slot.build->numbers.empty())
    build_later(slot.build->twin);
  return true;
}

bool Swapper::rebuild_if_rested(const Slot& slot, Clock::time_point rested_at) {
  if (Clock::now() < rested_at) return false;
  build_later(slot.build->plain);
  return true;
}

/// If it fails, the other pipeline goes on drawing.
void Swapper::build_later(std::weak_ptr<LazyPipeline> program) {
  loader_.jobs().run_in_background([program = std::move(program)] {
    if (const auto still_wanted = program.lock()) (void)still_wanted->build();
  });
}

/// Gives the slot a slice if and only if the twin is to draw.
LazyPipeline& Swapper::choose_pipeline(Slot& slot) {
  const PipelineVersion& build = *slot.build;
  if (!is_built(build.plain)) return *build.twin;
  retire(slot.slice, slot);
  // A CPU device compiles at the first draw, so the twin draws once ahead of the edit that will need it.
  const bool needs_warming = device().vk.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && slot.shown &&
                             is_built(build.twin) && !build.twin->last_use;
  if (needs_warming) slot.slice = device().instruments->store(build.numbers);
  return slot.slice ? *build.twin : *build.plain;
}

void Swapper::tell_of(const LoopReports::Report& report) {
  for (auto& [id, slot] : slots_) {
    // A frame from before the latest swap numbered its loops in another way.
    if (slot.config->tag != report.number >> 16 || !slot.first_use || *slot.first_use > report.frame)
      continue;
    Diagnostics& diagnostics = slot.status.diagnostics;
    const std::size_t position = report.number & 0xFFFF;
    if (position >= slot.build->loops.size() ||
        std::ranges::count(diagnostics, "loop-budget", &Diagnostic::code) != 0)
      continue;
    const instrument::LoopPlace& loop = slot.build->loops[position];
    diagnostics.push_back(
        {Severity::warning, "loop-budget",
         fmt::format("this loop was cut short: an invocation spent its budget of {} iterations",
                     environment_.desc.loop_budget),
         loop.file.empty() ? main_file(*slot.config) : loop.file, loop.line});
    environment_.log({diagnostics.back()});
    return;
  }
}

}  // namespace kiln::runtime
