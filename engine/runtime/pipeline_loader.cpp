#include "engine/runtime/pipeline_loader.hpp"

#include <algorithm>

namespace kiln::runtime {
namespace {

using Sources = std::vector<std::shared_ptr<const CompiledSource>>;

std::chrono::nanoseconds total_of(const std::vector<StepTime>& steps) {
  std::chrono::nanoseconds total{};
  for (const StepTime& step : steps) total += step.duration;
  return total;
}

/// From the change until now. Sources compile side by side, so the slowest counts, and the rest was waiting.
std::vector<StepTime> steps_since(Stopwatch::Clock::time_point changed_at, const Sources& sources) {
  std::vector<StepTime> steps;
  for (const auto& source : sources) {
    if (source->changed_at >= changed_at && total_of(source->steps) > total_of(steps)) steps = source->steps;
  }
  steps.insert(steps.begin(), {"queue", Stopwatch::Clock::now() - changed_at - total_of(steps)});
  return steps;
}

void note_files(const CompiledSource& source, LoadResult& result) {
  result.previewed |= source.previewed;
  for (const auto& [file, hash] : source.files) {
    if (hash && std::ranges::count(result.files, file) == 0) result.files.push_back(file);
  }
  for (const Diagnostic& warning : source.warnings) {
    if (std::ranges::count(result.diagnostics, warning) == 0) result.diagnostics.push_back(warning);
  }
}

}  // namespace

PipelineLoader::PipelineLoader(const Environment& environment)
    : environment_(environment),
      files_(environment.desc, reloader_),
      library_(environment, files_),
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
    task.progress = progress_.try_emplace(job.pipeline, std::make_shared<Progress>()).first->second;
  }
  watch::Reloader::Asset asset{.key = job.pipeline.id};
  for (const ShaderSource& source : job.config->stages) {
    const auto& shader = task.shaders.emplace_back(library_.get(job.config, source));
    asset.inputs.push_back({shader->key(), [shader](auto& attempt) { shader->load(attempt); }});
  }
  asset.deliver = [this, progress = task.progress, pipeline = job.pipeline] {
    finished_.emplace_back(std::exchange(progress->undelivered, {})).pipeline = pipeline;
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
  return std::exchange(finished_, {});
}

void PipelineLoader::run(const Task& task, watch::Reloader::Attempt& attempt) {
  Sources sources;
  for (const auto& shader : task.shaders) {
    // A new pipeline gets its files as they are now, even if the compile that it shares has not heard of a
    // change. The reload overtakes this attempt.
    if (shader->was_stale_at(task.asked_at)) return reloader_.reload(shader->key());
    sources.push_back(shader->latest());
  }
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const PipelineVersion> previous = task.progress->latest;
  lock.unlock();

  LoadResult result{.steps = steps_since(attempt.changed_at, sources)};
  Stopwatch stopwatch(result.steps);
  VersionRequest request{task.config, sources, previous.get(), [&] { return attempt.is_newest(); }};
  Result<LoadedVersion> loaded = build_version(environment_, request, stopwatch);
  result.diagnostics = std::move(loaded ? loaded->warnings : loaded.error());
  // The host is about to destroy its old layout, so a broken save must not leave the pipeline on it.
  if (!loaded && previous && previous->inputs->config->layout_changes != task.config->layout_changes) {
    request.sources = previous->sources;
    loaded = build_version(environment_, request, stopwatch);
  }
  result.loaded_at = Stopwatch::Clock::now();
  blame(result.diagnostics, task.config->main_file());
  for (const auto& source : sources) note_files(*source, result);
  if (loaded) result.loaded = *loaded;

  std::shared_ptr<const PipelineVersion> latest = loaded ? loaded->version : nullptr;
  attempt.finish(loaded.has_value(), [&] { publish(*task.progress, result, latest); });
}

/// It swaps, so that what it displaces is destroyed outside the locks.
void PipelineLoader::publish(Progress& progress, LoadResult& result,
                             std::shared_ptr<const PipelineVersion>& latest) {
  LoadResult& earlier = progress.undelivered;
  if (latest) {
    // The render thread has not seen the earlier save, so what that took counts for this one.
    if (earlier.loaded) result.loaded->road = std::min(result.loaded->road, earlier.loaded->road);
    const std::lock_guard lock(mutex_);
    std::swap(progress.latest, latest);
  } else {
    result.loaded = std::move(earlier.loaded);
    result.steps = std::move(earlier.steps);
    result.loaded_at = earlier.loaded_at;
  }
  std::swap(earlier, result);
}

}  // namespace kiln::runtime
