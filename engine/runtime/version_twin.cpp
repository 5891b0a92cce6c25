#include "engine/runtime/version_twin.hpp"

#include <algorithm>

namespace kiln::runtime {
namespace {

bool can_stand_for(const LazyPipeline& one, const LazyPipeline& other) {
  const auto is_same = [](const auto& a, const auto& b) {
    return a == b || (!a->uses_memory() && !b->uses_memory() && a->words() == b->words());
  };
  return have_same_interface(one.inputs(), other.inputs()) &&
         std::ranges::equal(one.stages(), other.stages(), is_same);
}

/// Whether a preview has begun or ended for a stage with an original. Such a source is one stage.
bool changes_original(const PipelineVersion& previous, const VersionRequest& request, std::size_t stage) {
  const Original& original = previous.inputs->originals[stage];
  if (original.shader == nullptr) return false;
  const std::vector<ShaderSource>& sources = request.config->stages;
  for (std::size_t at = 0; at < sources.size(); ++at) {
    if (sources[at].original.get() == original.shader &&
        request.config->keeps_original(sources[at], request.sources[at]->previewed) != original.is_kept)
      return true;
  }
  return false;
}

}  // namespace

std::shared_ptr<LazyPipeline> TwinTracker::latest() const {
  const std::lock_guard lock(mutex_);
  return twin_;
}

std::shared_ptr<LazyPipeline> TwinTracker::share(std::shared_ptr<LazyPipeline> twin) {
  const std::lock_guard lock(mutex_);
  if (!twin || !twin_ || !can_stand_for(*twin_, *twin)) std::swap(twin_, twin);
  return twin_;
}

std::shared_ptr<const PipelineInputs> TwinTracker::note_twinless(
    std::shared_ptr<const PipelineInputs> inputs) {
  const std::lock_guard lock(mutex_);
  return std::exchange(twinless_, std::move(inputs));
}

void TwinTracker::settle_on(const PipelineVersion& version) {
  std::shared_ptr<LazyPipeline> twin = version.twin;
  std::shared_ptr<const PipelineInputs> inputs = version.inputs;
  const std::lock_guard lock(mutex_);
  std::swap(twin_, twin);
  std::swap(twinless_, inputs);
}

void add_twin(const Environment& environment, PipelineVersion& version, TwinTracker& twins,
              const PipelineVersion* previous) {
  if (version.twin || std::ranges::all_of(version.inputs->originals, &Original::is_kept)) return;
  LazyPipeline::Stages code;
  for (VersionStage& stage : version.stages) {
    if (!stage.source) {
      code.push_back(stage.code->plain);
    } else if (const Result<Twin>& twin = version.sources[*stage.source]->twin()) {
      code.push_back(twin->code);
      stage.numbers = twin->numbers;
    } else {
      version.numbers_off = twin.error().front().message;
    }
  }
  std::shared_ptr<LazyPipeline> twin;
  if (version.numbers_off.empty())
    twin = std::make_shared<LazyPipeline>(environment, version.inputs, std::move(code),
                                          PipelineRequest::Purpose::twin);
  const bool is_previous =
      twin && previous != nullptr && previous->twin && can_stand_for(*previous->twin, *twin);
  if (is_previous) {
    version.twin = previous->twin;
  } else {
    version.twin = twins.share(std::move(twin));
  }
}

/// Otherwise each of the two pipelines would stall a CPU device's queue in its turn, when no edit asked for
/// it.
bool stays_on_twin(const Environment& environment, const PipelineConfig& config) {
  return config.options.prerecorded || (*environment.device)->vk.compiles_at_first_draw();
}

std::optional<LoadedVersion> renumber_version(const VersionRequest& request) {
  const PipelineVersion* previous = request.previous;
  if (previous == nullptr || previous->inputs->config != request.config || !is_built(previous->twin))
    return std::nullopt;
  auto version = std::make_shared<PipelineVersion>(*previous);
  version->sources = request.sources;
  version->is_ahead_of_compile = true;
  bool is_changed = false;
  for (std::size_t at = 0; at < version->stages.size(); ++at) {
    VersionStage& stage = version->stages[at];
    if (changes_original(*previous, request, at)) return std::nullopt;
    if (!stage.source) continue;
    const SourceSave& before = *previous->sources[*stage.source];
    const SourceSave& after = *request.sources[*stage.source];
    if (&after == &before) continue;
    const NumberShortcut* shortcut = after.shortcut();
    if (after.shortcut_numbers() == nullptr || shortcut == nullptr || shortcut != before.shortcut() ||
        shortcut->twin != previous->twin->stages()[at])
      return std::nullopt;
    is_changed |= stage.numbers != *after.shortcut_numbers();
    stage.numbers = *after.shortcut_numbers();
  }
  if (!is_changed) return LoadedVersion{std::move(version), Road::unchanged};
  version->previous_shaders = {previous->inputs, &previous->inputs->shaders};
  version->plain = version->hasty = nullptr;
  return LoadedVersion{std::move(version), Road::numbers};
}

}  // namespace kiln::runtime
