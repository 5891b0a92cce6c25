#include "engine/runtime/swapper.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

namespace kiln::runtime {
namespace {

void describe_version(const PipelineVersion& version, PipelineStatus& status) {
  status.shaders = version.inputs->shaders;
  if (!version.is_ahead_of_compile) status.words_revision = status.revision;
  if (version.previous_shaders) status.previous_shaders = *version.previous_shaders;
  status.numbers_off = version.numbers_off;
}

}  // namespace

Swapper::Swapper(const RuntimeDesc& desc)
    : environment_(desc), loader_(environment_), statistics_(environment_, slots_) {}

Pipeline Swapper::add(PipelineConfig config) {
  auto slot = std::make_unique<Slot>();
  slot->status.name = config.options.name;
  if (slot->status.name.empty()) slot->status.name = to_utf8(utf8_path(config.main_file()).filename());
  PipelineLoader::Job job{.config = std::make_shared<const PipelineConfig>(std::move(config))};
  slot->config = job.config;
  job.pipeline = slots_.add(std::move(slot));
  if (job.pipeline != Pipeline{}) loader_.load({&job, 1});
  return job.pipeline;
}

void Swapper::remove(Pipeline pipeline) {
  if (slots_.remove(pipeline)) loader_.remove(pipeline);
}

void Swapper::reconfigure(std::span<const Pipeline> pipelines,
                          const std::function<void(PipelineConfig&)>& change) {
  std::vector<PipelineLoader::Job> jobs;
  for (const Pipeline pipeline : pipelines) {
    Slot* slot = slots_.find(pipeline);
    if (slot == nullptr) continue;
    auto config = std::make_shared<PipelineConfig>(*slot->config);
    change(*config);
    slot->config = jobs.emplace_back(PipelineLoader::Job{pipeline, std::move(config)}).config;
  }
  loader_.load(jobs);
}

Slot& Swapper::slot_or_blank(Pipeline pipeline) {
  Slot* slot = slots_.find(pipeline);
  return slot != nullptr ? *slot : blank_;
}

CurrentPipeline Swapper::current(Pipeline pipeline) {
  const Slot* slot = use(pipeline);
  if (slot == nullptr) return {};
  return {slot->object, !slot->host_has_selected || tick_ <= slot->selected_in};
}

const Slot* Swapper::use(Pipeline pipeline) {
  Slot* slot = slots_.find(pipeline);
  if (slot == nullptr || slot->object == nullptr) return nullptr;
  // Reading first keeps the threads that bind one pipeline from fighting over its cache line.
  if (slot->used_in.load(std::memory_order_relaxed) != tick_) {
    slot->used_in.store(tick_, std::memory_order_relaxed);
    if (slot->awaits_use) has_new_uses_.store(true, std::memory_order_relaxed);
  }
  return slot;
}

bool Swapper::bind_in_full(VkCommandBuffer cmd, Pipeline pipeline) {
  const Slot* slot = use(pipeline);
  if (slot == nullptr) return false;
  if (slot->handle != VK_NULL_HANDLE) bind_pipeline_(cmd, slot->bind_point, slot->handle);
  if (!slot->binds_spare_set) return true;

  const DeviceObjects& device = **environment_.device;
  const Layout& layout = *slot->selected->inputs().layout;
  const MemoryRange& numbers = slot->selected->stages().back()->numbers();
  const auto offset = static_cast<std::uint32_t>(numbers ? numbers->offset() : 0);
  device.vk.CmdBindDescriptorSets(cmd, slot->bind_point, layout.handle, *layout.spare_set, 1,
                                  &device.instruments->set(), 1, &offset);
  return true;
}

void Swapper::begin_frame(const gpu::Frame& frame) {
  ++tick_;
  is_beginning_frame_ = true;
  note_uses();
  frame_ = frame.number;
  collect_removed();
  const std::vector<LoadResult> results = swap_finished();
  attend_to(unshown_, [&](Slot& slot) { return note_if_shown(slot, frame.completed); });
  build_due_twins();
  attend_to(resting_, [&](const Slot& slot) {
    const bool has_rested = slot.version->plain &&
                            std::chrono::floor<std::chrono::milliseconds>(Clock::now() - slot.swapped_at) >=
                                environment_.desc.numbers_rest;
    if (has_rested) build_later(slot, slot.version->plain, Pace::thorough);
    return has_rested;
  });
  select_newly_built();
  statistics_.deliver();

  Diagnostics loops;
  if (environment_.device) {
    const gpu::Vulkan& vk = (*environment_.device)->vk;
    updates_.begin_frame(vk, frame);
    for (const LoopReports::Report& report : loop_reports_.begin_frame(vk, frame)) report_loop(report, loops);
  }
  if (hook_) hook_->begin_frame(frame);
  is_beginning_frame_ = false;

  // Destroying a pipeline can take a driver milliseconds.
  if (auto unused = retirement_.release(frame.completed); !unused.empty())
    loader_.run_in_background([unused = std::move(unused)] {});
  environment_.log(loops);
  announce(results);
}

void Swapper::wait() {
  loader_.wait_until_idle();
  statistics_.wait_until_idle();
  note_uses();
  collect_removed();
  const std::vector<LoadResult> results = swap_finished();
  select_newly_built();
  statistics_.deliver();
  announce(results);
}

void Swapper::retire(gpu::Retirement::Object object) {
  if (object) retirement_.keep(std::move(object), frame_);
}

void Swapper::collect_removed() {
  for (std::unique_ptr<Slot>& slot : slots_.collect()) {
    const Pipeline pipeline{slot->id};
    // Another thread may have removed it while `reconfigure` was loading it anew.
    loader_.remove(pipeline);
    loop_reports_.forget(pipeline);
    statistics_.forget(pipeline);
    awaiting_use_.erase(pipeline);
    retire(std::move(slot));
  }
}

std::vector<LoadResult> Swapper::swap_finished() {
  std::vector<LoadResult> results = loader_.take_finished();
  bool has_swapped = false;
  bool frame_has_drawn = false;
  for (LoadResult& result : results) {
    Slot* slot = slots_.find(result.pipeline);
    if (slot == nullptr) continue;
    if (result.completed) complete(*slot, std::move(result.completed));
    if (!result.has_save && !result.loaded) {
      amend_diagnostics(*slot, result);
      continue;
    }
    has_swapped = true;
    frame_has_drawn |= slot->used_in == tick_ || slot->earlier_use == tick_;
    record(result);
    if (result.loaded) swap_in(*slot, result);
    slot->status.diagnostics = result.diagnostics;
    slot->status.is_refused = result.is_refused;
    slot->status.files = std::move(result.files);
  }
  // There is no command buffer to carry the numbers, and the host may be about to draw with them.
  if (!is_beginning_frame_ && has_swapped && !frame_has_drawn) updates_.write_now();
  return results;
}

void Swapper::record(const LoadResult& result) {
  constexpr std::size_t most_records = 100;
  ++history_.count;
  if (history_.latest.size() == most_records) history_.latest.pop_front();
  ReloadRecord& record = history_.latest.emplace_back(ReloadRecord{result.pipeline});
  if (!result.loaded || result.is_refused) return;
  record.road = result.loaded->road;
  for (const StepTime& step : result.steps) record.duration += step.duration;
}

void Swapper::swap_in(Slot& slot, LoadResult& result) {
  const bool replaces_code = slot.version && result.loaded->road != Road::unchanged;
  retire(std::exchange(slot.version, result.loaded->version));
  const PipelineVersion& version = *slot.version;
  slot.swapped_at = Clock::now();

  PipelineStatus& status = slot.status;
  ++status.revision;
  describe_version(version, status);
  status.road = result.loaded->road;
  status.steps = std::move(result.steps);
  status.steps.push_back({"wait for a frame", slot.swapped_at - result.loaded_at});
  if (version.stages.empty()) return;

  const Layout& layout = *version.inputs->layout;
  status.layout = layout.handle;
  status.set_layouts = std::span(layout.sets).first(layout.own_sets);
  status.push_constants = layout.push_constants;

  update_memory(version, replaces_code);
  statistics_.note_version(slot);
  slot.first_use.reset();
  unshown_.erase(result.pipeline);
  loop_reports_.expect(result.pipeline, slot.version);
  resting_.erase(result.pipeline);
  twinless_.erase(result.pipeline);
  want_twin(slot);
  set_stand_in(slot, nullptr);
  await_use(slot);
}

void Swapper::complete(Slot& slot, std::shared_ptr<const PipelineVersion> version) {
  const bool had_twin = slot.version->twin != nullptr;
  retire(std::exchange(slot.version, std::move(version)));
  describe_version(*slot.version, slot.status);
  update_memory(*slot.version, false);
  statistics_.note_version(slot);
  loop_reports_.follow({slot.id}, slot.version);
  if (!had_twin) want_twin(slot);
}

/// Leaves the result with those that are new.
void Swapper::amend_diagnostics(Slot& slot, LoadResult& result) {
  Diagnostics& shown = slot.status.diagnostics;
  const Diagnostics before = std::exchange(shown, result.diagnostics);
  for (const Diagnostic& earlier : before) {
    if (earlier.code == codes::loop_budget) shown.push_back(earlier);
    std::erase(result.diagnostics, earlier);
  }
}

void Swapper::update_memory(const PipelineVersion& version, bool clear_reports) {
  for (std::size_t at = 0; version.twin && at < version.stages.size(); ++at) {
    const VersionStage& stage = version.stages[at];
    if (const MemoryRange& range = version.twin->stages()[at]->numbers())
      updates_.set_numbers(range, stage.numbers, version.sources[*stage.source]->changed_at);
  }
  if (!clear_reports) return;
  for (const MemoryRange& range : report_ranges(version)) updates_.clear(range);
}

/// The host hears only once all is in place, since its callbacks may call the runtime.
void Swapper::announce(const std::vector<LoadResult>& results) {
  std::set<std::string> logged;
  for (const LoadResult& result : results) {
    if (slots_.find(result.pipeline) == nullptr) continue;
    // Text that is still being typed is wrong most of the time.
    for (const Diagnostic& diagnostic : result.diagnostics) {
      if (!result.previewed && logged.insert(to_string(diagnostic)).second) environment_.log({diagnostic});
    }
    if (!result.loaded || result.loaded->road == Road::unchanged) continue;
    const PipelineInputs& inputs = *result.loaded->version->inputs;
    if (inputs.config->on_load) inputs.config->on_load(inputs.shaders);
  }
}

void Swapper::report_loop(const LoopReports::Report& report, Diagnostics& news) {
  Slot* slot = slots_.find(report.pipeline);
  if (slot == nullptr) return;
  const Diagnostic& warning = slot->status.diagnostics.emplace_back(
      Diagnostic{Severity::warning, codes::loop_budget,
                 fmt::format("this loop was cut short: an invocation spent its budget of {} iterations",
                             environment_.desc.loop_budget),
                 report.loop.file.empty() ? slot->config->main_file() : report.loop.file, report.loop.line});
  if (std::ranges::count(news, warning) == 0) news.push_back(warning);
}

}  // namespace kiln::runtime
