// The work on a save that its picture did not wait for.
#include "engine/runtime/pipeline_loader.hpp"
#include "shadergen/base/add_once.hpp"

namespace kiln::runtime {

void PipelineLoader::follow_up_later(const std::shared_ptr<Progress>& progress,
                                     const std::shared_ptr<const PipelineVersion>& version,
                                     std::uint64_t save) {
  JobQueue::Job job = [this, weak_progress = std::weak_ptr(progress), wanted = std::weak_ptr(version), save] {
    const std::shared_ptr<Progress> held = weak_progress.lock();
    const std::shared_ptr<const PipelineVersion> latest = held ? latest_of(*held) : nullptr;
    if (latest && latest == wanted.lock()) follow_up(*held, *latest, save);
  };
  // While the host waits for everything, as at start-up, there is no edit to keep the workers free for.
  if (is_awaited_) return reloader_.jobs().run(std::move(job));
  follow_ups_.run_in_background(std::move(job));
}

void PipelineLoader::follow_up(Progress& progress, const PipelineVersion& version, std::uint64_t save) {
  const Result<LoadedVersion> completed = complete(progress, version);
  Diagnostics diagnostics = completed ? completed->version->diagnostics : completed.error();
  blame(diagnostics, version.inputs->config->main_file());
  for (const auto& source : version.sources) add_once(diagnostics, source->warnings);

  std::unique_lock lock(mutex_);
  if (progress.latest.get() != &version) return;
  LoadResult& result = progress.undelivered;
  bool has_news = progress.saves == save && std::exchange(result.diagnostics, diagnostics) != diagnostics;
  if (completed) {
    progress.latest = completed->version;
    if (result.loaded) {
      result.loaded = {completed->version, std::min(result.loaded->road, completed->road)};
    } else if (completed->road == Road::unchanged) {
      result.completed = completed->version;
    } else {
      // The compile has found more than the new numbers that were shown.
      result.loaded = *completed;
      result.loaded_at = Stopwatch::Clock::now();
      has_news = true;
    }
  }
  followed_up_.insert(result.pipeline);
  lock.unlock();
  if (completed) progress.twins.settle_on(*completed->version);
  if (has_news && environment_.desc.wake) environment_.desc.wake();
}

Result<LoadedVersion> PipelineLoader::complete(Progress& progress, const PipelineVersion& version) {
  Diagnostics late;
  for (const VersionStage& stage : version.stages) {
    if (stage.source) add_once(late, version.sources[*stage.source]->complete());
  }
  // The optimizer may have dropped a fault.
  if (const Result<void> valid = version.hasty ? version.plain->validate() : Result<void>(); !valid)
    add_once(late, valid.error());

  LoadedVersion compiled{.road = Road::unchanged};
  if (version.is_ahead_of_compile) {
    std::vector<StepTime> steps;
    Stopwatch stopwatch(steps);
    const auto is_latest = [&] { return latest_of(progress).get() == &version; };
    const VersionRequest request{version.inputs->config, version.sources, &version, progress.twins,
                                 is_latest};
    KILN_TRY(compiled, build_version(environment_, request, stopwatch));
  }
  auto whole = std::make_shared<PipelineVersion>(compiled.version ? *compiled.version : version);
  add_twin(environment_, *whole, progress.twins);
  add_once(whole->diagnostics, late);
  return LoadedVersion{std::move(whole), compiled.road};
}

/// Saves that come faster than the driver builds overtake each other, and so get no follow-up. This gets them
/// a twin all the same.
void PipelineLoader::catch_up_with_twin(const std::shared_ptr<Progress>& progress,
                                        const PipelineVersion& version) {
  if (progress->is_catching_up.exchange(true)) return;
  run_in_background([this, wanted = std::weak_ptr(progress), copy = PipelineVersion(version)]() mutable {
    const std::shared_ptr<Progress> held = wanted.lock();
    if (!held) return;
    add_twin(environment_, copy, held->twins);
    // If it fails, edits go on building plain pipelines.
    if (copy.twin) (void)copy.twin->build(Pace::hasty);
    held->is_catching_up = false;
  });
}

}  // namespace kiln::runtime
