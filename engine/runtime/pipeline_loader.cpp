#include "engine/runtime/pipeline_loader.hpp"

#include <algorithm>

#include "shadergen/base/add_once.hpp"

namespace kiln::runtime {
namespace {

std::chrono::nanoseconds total_of(const std::vector<StepTime>& steps) {
  std::chrono::nanoseconds total{};
  for (const StepTime& step : steps) total += step.duration;
  return total;
}

/// From the change until now. Sources compile side by side, so the slowest counts, and the rest was waiting.
std::vector<StepTime> steps_since(Stopwatch::Clock::time_point changed_at, const SourceSaves& sources) {
  std::vector<StepTime> steps;
  for (const auto& source : sources) {
    if (source->changed_at >= changed_at && total_of(source->steps) > total_of(steps)) steps = source->steps;
  }
  steps.insert(steps.begin(), {"queue", Stopwatch::Clock::now() - changed_at - total_of(steps)});
  return steps;
}

void note_files(const SourceSave& source, LoadResult& result) {
  result.previewed |= source.previewed;
  for (const auto& [file, bytes] : source.files) {
    if (*bytes && std::ranges::count(result.files, file) == 0) result.files.push_back(file);
  }
  add_once(result.diagnostics, source.warnings);
}

}  // namespace

PipelineLoader::PipelineLoader(const Environment& environment)
    : environment_(environment),
      files_(environment.desc, reloader_),
      library_(environment, files_),
      background_(1, environment.desc.run_job),
      follow_ups_(1, environment.desc.run_job),
      // Two threads at least: a newer save must not wait for the driver to finish with an older one.
      reloader_({.watch_disk = environment.desc.watch_files,
                 .thread_count = std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U),
                 .scheduler = environment.desc.run_job,
                 .wake = environment.desc.wake}) {}

void PipelineLoader::load(std::span<const Job> jobs) {
  std::vector<watch::Reloader::Asset> assets;
  for (const Job& job : jobs) assets.push_back(describe(job));
  reloader_.set(std::move(assets));
}

watch::Reloader::Asset PipelineLoader::describe(const Job& job) {
  Task task{.config = job.config, .asked_at = Stopwatch::Clock::now()};
  {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Progress>& progress = progress_[job.pipeline];
    if (!progress) progress = std::make_shared<Progress>();
    progress->undelivered.pipeline = job.pipeline;
    task.progress = progress;
  }
  watch::Reloader::Asset asset{.key = job.pipeline.id};
  for (const ShaderSource& source : job.config->stages) {
    const auto& shader = task.shaders.emplace_back(library_.get(job.config, source));
    asset.inputs.push_back({shader->key(), [shader](auto& attempt) { shader->load(attempt); }});
  }
  asset.deliver = [this, progress = task.progress] {
    const std::lock_guard lock(mutex_);
    deliver(*progress);
  };
  asset.load = [this, task = std::move(task)](auto& attempt) { run(task, attempt); };
  return asset;
}

void PipelineLoader::remove(Pipeline pipeline) {
  reloader_.remove(pipeline.id);
  std::unique_lock lock(mutex_);
  const auto removed = progress_.extract(pipeline);
  lock.unlock();
}

std::vector<LoadResult> PipelineLoader::take_finished() {
  reloader_.deliver_finished();
  const std::lock_guard lock(mutex_);
  for (const Pipeline pipeline : std::exchange(followed_up_, {})) {
    const auto found = progress_.find(pipeline);
    // With a save, it waits for the rest of that save's batch.
    if (found != progress_.end() && !found->second->undelivered.has_save) deliver(*found->second);
  }
  return std::exchange(finished_, {});
}

/// What is said of the newest save stays, for its follow-up to add to.
void PipelineLoader::deliver(Progress& progress) {
  LoadResult& result = progress.undelivered;
  followed_up_.erase(result.pipeline);
  finished_.push_back(std::exchange(result, {.pipeline = result.pipeline,
                                             .diagnostics = result.diagnostics,
                                             .files = result.files,
                                             .previewed = result.previewed,
                                             .is_refused = result.is_refused}));
}

void PipelineLoader::wait_until_idle() {
  is_awaited_ = true;
  for (JobQueue* jobs : {&reloader_.jobs(), &follow_ups_, &background_}) jobs->wait_until_idle();
  is_awaited_ = false;
}

std::shared_ptr<const PipelineVersion> PipelineLoader::latest_of(const Progress& progress) {
  const std::lock_guard lock(mutex_);
  return progress.latest;
}

void PipelineLoader::run(const Task& task, watch::Reloader::Attempt& attempt) {
  SourceSaves sources;
  for (const auto& shader : task.shaders) {
    // A new pipeline gets its files as they are now, even if the compile that it shares has not heard of a
    // change. The reload overtakes this attempt.
    if (shader->was_stale_at(task.asked_at)) return reloader_.reload(shader->key());
    sources.push_back(shader->latest());
  }
  Progress& progress = *task.progress;
  const std::shared_ptr<const PipelineVersion> previous = latest_of(progress);

  LoadResult result{.has_save = true, .steps = steps_since(attempt.changed_at, sources)};
  Stopwatch stopwatch(result.steps);
  VersionRequest request{task.config, sources, previous.get(), progress.twins,
                         [&] { return attempt.is_newest(); }};
  const std::optional<LoadedVersion> renumbered = renumber_version(request);
  if (renumbered) stopwatch.lap("numbers");
  Result<LoadedVersion> loaded = renumbered ? *renumbered : build_version(environment_, request, stopwatch);
  const bool is_good = loaded.has_value();
  result.is_refused = !is_good;
  result.diagnostics = is_good ? loaded->version->diagnostics : loaded.error();
  // The host is about to destroy its old layout, so a broken save must not leave the pipeline on it.
  if (!is_good && previous && previous->inputs->config->layout_changes != task.config->layout_changes) {
    request.sources = previous->sources;
    loaded = build_version(environment_, request, stopwatch);
  }
  result.loaded_at = Stopwatch::Clock::now();
  blame(result.diagnostics, task.config->main_file());
  for (const auto& source : sources) note_files(*source, result);
  if (loaded) result.loaded = *loaded;

  std::shared_ptr<const PipelineVersion> latest = loaded ? loaded->version : nullptr;
  std::uint64_t save = 0;
  attempt.finish(loaded.has_value(), [&] { save = publish(progress, result, latest); });
  if (!loaded || loaded->version->stages.empty()) return;
  const bool has_left_work = environment_.desc.instant_numbers || environment_.desc.watch_files;
  if (save != 0 && has_left_work) follow_up_later(task.progress, loaded->version, is_good ? save : 0);
  if (loaded->outran_twin) catch_up_with_twin(task.progress, *loaded->version);
}

/// It swaps, so that what it displaces is destroyed outside the locks.
std::uint64_t PipelineLoader::publish(Progress& progress, LoadResult& result,
                                      std::shared_ptr<const PipelineVersion>& latest) {
  const std::lock_guard lock(mutex_);
  LoadResult& earlier = progress.undelivered;
  result.pipeline = earlier.pipeline;
  if (latest) {
    // The render thread has not seen the earlier save, so what that took counts for this one.
    if (earlier.loaded) result.loaded->road = std::min(result.loaded->road, earlier.loaded->road);
    std::swap(progress.latest, latest);
  } else {
    result.loaded = std::move(earlier.loaded);
    result.completed = std::move(earlier.completed);
    result.steps = std::move(earlier.steps);
    result.loaded_at = earlier.loaded_at;
  }
  std::swap(earlier, result);
  return ++progress.saves;
}

}  // namespace kiln::runtime
