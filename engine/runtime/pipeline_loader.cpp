#include "engine/runtime/pipeline_loader.hpp"

#include <algorithm>

#include "engine/runtime/stages.hpp"

namespace kiln::runtime {
PipelineLoader::PipelineLoader(const Environment& environment)
    : environment_(environment),
      files_(environment.desc, reloader_),
      // Two threads at least: a newer save must not wait for the driver to finish with an older one.
      reloader_({.watch_disk = environment.desc.watch_files,
                 .thread_count = std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U),
                 .scheduler = environment.desc.run_job,
                 .wake = environment.desc.wake}) {}

void PipelineLoader::add(std::uint64_t id, std::shared_ptr<const PipelineConfig> config) {
  const auto& progress = progress_.try_emplace(id, std::make_shared<Progress>()).first->second;
  reloader_.set(id,
                {.load = [this, progress,
                          config = std::move(config)](auto& attempt) { load(attempt, config, *progress); },
                 .deliver = [this, progress,
                             id] { finished_.emplace_back(std::exchange(progress->outcome, {})).id = id; }});
}

void PipelineLoader::remove(std::uint64_t id) {
  reloader_.remove(id);
  progress_.erase(id);
}

Result<std::string> PipelineLoader::read(const std::filesystem::path& file, LoadResult& outcome) {
  std::optional<std::string> preview = files_.preview_of(file);
  outcome.previewed |= preview.has_value();
  Result<std::string> bytes = preview ? std::move(*preview) : files_.read(file);
  if (bytes && std::ranges::count(outcome.files, file) == 0) outcome.files.push_back(file);
  return bytes;
}

std::vector<LoadResult> PipelineLoader::take_finished() {
  reloader_.deliver_finished();
  return std::exchange(finished_, {});
}

void PipelineLoader::load(watch::Reloader::Attempt& attempt,
                          const std::shared_ptr<const PipelineConfig>& config, Progress& progress) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const PipelineVersion> previous = progress.latest;
  lock.unlock();

  LoadResult outcome{.steps = {{"queue", Stopwatch::Clock::now() - attempt.changed_at}}};
  const FileReader watch_and_read = [&](const std::filesystem::path& file) {
    attempt.depend_on(file);
    return read(file, outcome);
  };
  Result<LoadedVersion> built = compile_stages(environment_, *config, watch_and_read, outcome.steps)
                                    .and_then([&](std::vector<Shader> shaders) {
                                      Stopwatch stopwatch(outcome.steps);
                                      return build(
                                          environment_, config, std::move(shaders), previous.get(),
                                          [&] { return attempt.is_newest(); }, stopwatch);
                                    });
  outcome.diagnostics = std::move(built ? built->warnings : built.error());
  blame(outcome.diagnostics, main_file(*config));
  outcome.diagnostics.insert(outcome.diagnostics.end(), attempt.warnings.begin(), attempt.warnings.end());
  outcome.built_at = Stopwatch::Clock::now();

  attempt.finish(built.has_value(), [&] {
    LoadResult& unseen = progress.outcome;
    if (built) {
      // The render thread has not seen the displaced save, so its cost counts towards this one's.
      if (unseen.built) built->road = std::min(built->road, unseen.built->road);
      const std::lock_guard guard(mutex_);
      progress.latest = built->build;
      outcome.built = std::move(*built);
    } else {
      outcome.built = std::move(unseen.built);
      outcome.steps = std::move(unseen.steps);
      outcome.built_at = unseen.built_at;
    }
    // What it displaces is destroyed outside the lock.
    std::swap(unseen, outcome);
  });
}

}  // namespace kiln::runtime
