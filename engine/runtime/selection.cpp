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
  if (!is_built(version.twin)) return version.plain;
  const PipelineConfig& config = *version.inputs->config;
  // A CPU device compiles at the first draw, so the twin draws once ahead of the edit that will need it. A
  // host with objects of its own would have to rebuild its tables for that.
  const bool needs_warming =
      (*environment_.device)->vk.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
      config.kind != PipelineConfig::Kind::custom && slot.shown && !version.twin->has_drawn;
  return !is_built(version.plain) || config.options.prerecorded || needs_warming ? version.twin
                                                                                 : version.plain;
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
void Swapper::build_later(const Slot& slot, std::weak_ptr<LazyPipeline> pipeline) {
  loader_.jobs().run_in_background([this, handle = Pipeline{slot.id}, pipeline = std::move(pipeline)] {
    const auto still_wanted = pipeline.lock();
    if (!still_wanted || !still_wanted->build()) return;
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
  slot.selected->has_drawn = true;
  retire(std::exchange(slot.outgoing, nullptr));
  if (!slot.first_use) {
    slot.first_use = frame_;
    unshown_.insert({slot.id});
    if (!is_built(slot.version->plain) && !slot.version->inputs->config->options.prerecorded)
      resting_.insert({slot.id});
  }
  // The twin may have been drawing only to warm up.
  select(slot);
}

/// The twin waits until the save has been seen, so that it does not compete with it for the driver.
bool Swapper::note_if_shown(Slot& slot, std::int64_t last_completed) {
  if (*slot.first_use > last_completed) return false;
  const PipelineVersion& version = *slot.version;
  slot.shown = true;
  slot.status.steps.push_back({"first frame", Clock::now() - slot.swapped_at});
  loop_reports_.listen_to({slot.id});
  for (const auto& code : version.code) may_have_twins_due_ |= !std::exchange(code->was_shown, true);
  if (twinless_.erase({slot.id}) != 0) build_later(slot, version.twin);
  return true;
}

/// An edit shows only once all its pipelines are ready. So those that do not draw need their twins too, if
/// they share numbers with one that does.
void Swapper::build_shared_twins() {
  if (!std::exchange(may_have_twins_due_, false)) return;
  attend_to(twinless_, [&](const Slot& slot) {
    const bool is_due = std::ranges::any_of(
        slot.version->code, [](const auto& code) { return code->was_shown && !code->numbers.empty(); });
    if (is_due) build_later(slot, slot.version->twin);
    return is_due;
  });
}

}  // namespace kiln::runtime
