// Which of a version's pipelines draws, and what follows once the host has drawn with it.
#include <algorithm>

#include "engine/runtime/stage_checks.hpp"
#include "engine/runtime/swapper.hpp"

namespace kiln::runtime {

void Swapper::set_stand_in(Slot& slot, std::shared_ptr<LazyPipeline> stand_in) {
  retire(std::exchange(slot.stand_in, std::move(stand_in)));
  select(slot);
}

const std::shared_ptr<LazyPipeline>& Swapper::best_pipeline(const Slot& slot) const {
  if (slot.stand_in) return slot.stand_in;
  const PipelineVersion& version = *slot.version;
  if (is_built(version.twin) && stays_on_twin(environment_, *version.inputs->config)) return version.twin;
  if (is_built(version.plain)) return version.plain;
  return is_built(version.hasty) ? version.hasty : version.twin;
}

void Swapper::select(Slot& slot) {
  const std::shared_ptr<LazyPipeline>& best = best_pipeline(slot);
  if (best == slot.selected) return;
  std::shared_ptr<LazyPipeline> before = std::exchange(slot.selected, best);
  if (std::exchange(slot.host_has_selected, false)) std::swap(slot.outgoing, before);
  retire(std::move(before));
  slot.selected_in = is_beginning_frame_ ? tick_ : tick_ + 1;

  slot.object = best->object();
  slot.handle = slot.object->pipeline;
  slot.bind_point = bind_point_of(best->inputs().shaders.front().reflection.stage);
  slot.binds_spare_set =
      best->inputs().layout->spare_set && std::ranges::any_of(best->stages(), &StageCode::uses_memory);
  slot.binds_only_handle = slot.handle != VK_NULL_HANDLE && !slot.binds_spare_set;
  await_use(slot);
}

void Swapper::select_newly_built() {
  std::unique_lock lock(built_mutex_);
  std::set<Pipeline> built = std::exchange(newly_built_, {});
  lock.unlock();
  attend_to(built, [&](Slot& slot) {
    select(slot);
    return true;
  });
}

/// If it fails, the other pipeline goes on drawing.
void Swapper::build_later(const Slot& slot, std::weak_ptr<LazyPipeline> pipeline, Pace pace) {
  loader_.run_in_background([this, handle = Pipeline{slot.id}, pipeline = std::move(pipeline), pace] {
    const auto still_wanted = pipeline.lock();
    if (!still_wanted || !still_wanted->build(pace)) return;
    const std::lock_guard lock(built_mutex_);
    newly_built_.insert(handle);
  });
}

void Swapper::await_use(Slot& slot) {
  slot.earlier_use = std::max(slot.earlier_use, slot.used_in.exchange(0));
  slot.awaits_use = true;
  awaiting_use_.insert({slot.id});
}

void Swapper::note_uses() {
  if (!has_new_uses_.exchange(false)) return;
  std::vector<Slot*> used;
  attend_to(awaiting_use_, [&](Slot& slot) {
    if (slot.used_in != 0) used.push_back(&slot);
    return slot.used_in != 0;
  });
  for (Slot* slot : used) note_use(*slot);
}

void Swapper::note_use(Slot& slot) {
  slot.awaits_use = false;
  slot.host_has_selected = true;
  retire(std::exchange(slot.outgoing, nullptr));
  if (!slot.first_use) {
    slot.first_use = frame_;
    unshown_.insert({slot.id});
    if (!is_built(slot.version->plain) && !stays_on_twin(environment_, *slot.version->inputs->config))
      resting_.insert({slot.id});
  }
}

void Swapper::want_twin(const Slot& slot) {
  const PipelineVersion& version = *slot.version;
  const auto has_numbers = [](const VersionStage& stage) { return !stage.numbers.empty(); };
  if (!version.twin || is_built(version.twin) || std::ranges::none_of(version.stages, has_numbers)) return;
  twinless_.insert({slot.id});
  may_have_twins_due_ = true;
}

bool Swapper::note_if_shown(Slot& slot, std::int64_t last_completed) {
  if (*slot.first_use > last_completed) return false;
  const PipelineVersion& version = *slot.version;
  slot.status.steps.push_back({"first frame", Clock::now() - slot.swapped_at});
  loop_reports_.listen_to({slot.id});
  for (const auto& source : version.sources) may_have_twins_due_ |= !std::exchange(source->was_shown, true);
  return true;
}

/// A twin waits until its save has been seen, so that it does not compete with it for the driver. An edit
/// shows only once all its pipelines are ready. So those that do not draw need their twins too, if they share
/// numbers with one that does.
void Swapper::build_due_twins() {
  if (!std::exchange(may_have_twins_due_, false)) return;
  attend_to(twinless_, [&](const Slot& slot) {
    const PipelineVersion& version = *slot.version;
    const bool is_due = std::ranges::any_of(version.stages, [&](const VersionStage& stage) {
      return !stage.numbers.empty() && version.sources[*stage.source]->was_shown;
    });
    if (is_due) build_later(slot, version.twin, Pace::hasty);
    return is_due;
  });
}

}  // namespace kiln::runtime
