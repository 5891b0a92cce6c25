#include "engine/runtime/pipeline_loader.hpp"

#include <algorithm>

#include "engine/runtime/stages.hpp"

namespace kiln::reload {
PipelineLoader::PipelineLoader(const Context& context)
    : context_(context),
      files_(context.desc, reloader_),
      // Two threads at least: a newer save must not wait for the driver to finish with an older one.
      reloader_({.watch_disk = context.desc.watch_files,
                 .thread_count = std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U),
                 .scheduler = context.desc.run_job,
                 .wake = context.desc.wake}) {}

void PipelineLoader::add(std::uint64_t id, std::shared_ptr<const Recipe> recipe) {
  const auto& progress = progress_.try_emplace(id, std::make_shared<Progress>()).first->second;
  reloader_.set(id,
                {.load = [this, progress,
                          recipe = std::move(recipe)](auto& attempt) { load(attempt, recipe, *progress); },
                 .deliver = [this, progress,
                             id] { finished_.emplace_back(std::exchange(progress->outcome, {})).id = id; }});
}

void PipelineLoader::remove(std::uint64_t id) {
  reloader_.remove(id);
  progress_.erase(id);
}

Result<std::string> PipelineLoader::read(const std::filesystem::path& file, Outcome& outcome) {
  std::optional<std::string> preview = files_.preview_of(file);
  outcome.previewed |= preview.has_value();
  Result<std::string> bytes = preview ? std::move(*preview) : files_.read(file);
  if (bytes && std::ranges::count(outcome.files, file) == 0) outcome.files.push_back(file);
  return bytes;
}

std::vector<Outcome> PipelineLoader::take_finished() {
  reloader_.deliver_finished();
  return std::exchange(finished_, {});
}

void PipelineLoader::load(watch::Reloader::Attempt& attempt, const std::shared_ptr<const Recipe>& recipe,
                          Progress& progress) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Build> previous = progress.latest;
  lock.unlock();

  Outcome outcome{.steps = {{"queue", Stopwatch::Clock::now() - attempt.changed_at}}};
  const FileReader watch_and_read = [&](const std::filesystem::path& file) {
    attempt.depend_on(file);
    return read(file, outcome);
  };
  Result<Built> built = compile_stages(context_, *recipe, watch_and_read, outcome.steps)
                            .and_then([&](std::vector<Shader> shaders) {
                              Stopwatch stopwatch(outcome.steps);
                              return build(
                                  context_, recipe, std::move(shaders), previous.get(),
                                  [&] { return attempt.is_newest(); }, stopwatch);
                            });
  outcome.diagnostics = std::move(built ? built->warnings : built.error());
  blame(outcome.diagnostics, main_file(*recipe));
  outcome.diagnostics.insert(outcome.diagnostics.end(), attempt.warnings.begin(), attempt.warnings.end());
  outcome.built_at = Stopwatch::Clock::now();

  attempt.finish(built.has_value(), [&] {
    Outcome& unseen = progress.outcome;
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

}  // namespace kiln::reload
