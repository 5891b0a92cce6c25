#include "engine/scene/versions.hpp"

namespace kiln::scene {
namespace {

/// Plans each pass that has new shaders, and returns whether there was any.
bool replan(const gpu::Vulkan& vk, SceneVersion& version) {
  bool changed = false;
  for (Pass& pass : version.passes) {
    const PipelineStatus& status = pass.pipeline->status();
    if (std::exchange(pass.revision, status.revision) == status.revision) continue;
    Result<Plan> plan = plan_pass(vk, version.loaded->description, *pass.spec, status.shaders);
    pass.errors = plan ? Diagnostics{} : plan.error();
    pass.plan = plan ? std::optional(std::move(*plan)) : std::nullopt;
    changed = true;
  }
  return changed;
}

}  // namespace

Result<void> Versions::start() {
  SceneLoader::Load load = loader_.wait_for_first();
  constexpr std::array hopeless{codes::not_a_shader, codes::not_drawable, codes::unknown_stage};
  if (!load.loaded && std::ranges::count(hopeless, load.loaded.error().front().code) != 0)
    return errors_of(load.loaded);
  receive(std::move(load));
  if (next_) adopt_next();
  return {};
}

bool Versions::update(Renderer& renderer, bool resized) {
  if (std::optional<SceneLoader::Load> load = loader_.poll()) receive(std::move(*load));
  if (next_ && can_adopt_next(renderer, resized)) adopt_next();
  const bool replanned = replan(vk_, shown_);
  return std::exchange(adopted_, false) || replanned;
}

void Versions::choose(ChosenTextures textures) {
  if (textures == tuning_.textures()) return;
  tuning_.choose(std::move(textures));
  loader_.follow(tuning_.texture_edit());
  loader_.reload();
}

Result<void> Versions::save(const Camera* camera, const std::filesystem::path& file) {
  KILN_CHECK(tuning_.save(shown_.passes, camera, file));
  loader_.follow(tuning_.texture_edit());
  return {};
}

void Versions::receive(SceneLoader::Load load) {
  load_diagnostics_ = std::move(load.warnings);
  std::ranges::copy(load.loaded ? (*load.loaded)->diagnostics : load.loaded.error(),
                    back_inserter(load_diagnostics_));
  if (!load.loaded) return;

  SceneVersion version{std::move(*load.loaded)};
  const Description& scene = version.loaded->description;
  for (const PassSpec& spec : scene.passes) {
    Pass& pass = version.passes.emplace_back(Pass{&spec, pipeline_for(version.loaded, spec)});
    for (const auto* parameters : {&scene.parameters, &spec.parameters}) {
      for (const ParameterSpec& parameter : *parameters) pass.given.set(parameter.name, parameter.value);
    }
  }
  next_ = std::move(version);
}

std::shared_ptr<PassPipeline> Versions::pipeline_for(const std::shared_ptr<const LoadedScene>& loaded,
                                                     const PassSpec& spec) {
  const PipelineKey key(*loaded, spec);
  for (const SceneVersion* version : {&newest(), &std::as_const(shown_)}) {
    const Pass* pass = version->pass_named(spec.name);
    if (pass == nullptr || pass->pipeline->key() != key || pass->pipeline->was_refused()) continue;
    pass->pipeline->check_against(loaded, spec);
    return pass->pipeline;
  }
  return std::make_shared<PassPipeline>(vk_, runtime_, loaded, spec);
}

/// A version with a broken pass, or one that the device cannot hold, replaces only one that is broken too.
bool Versions::can_adopt_next(Renderer& renderer, bool resized) {
  // New pipelines are built as the variants that they will draw with.
  for (const Pass& pass : next_->passes) {
    const Pass* before = shown_.pass_named(pass.spec->name);
    if (before == nullptr || before->pipeline != pass.pipeline)
      pass.pipeline->choose(tuning_.carried(*next_->loaded, pass, before).choices);
  }
  if (replan(vk_, *next_) || resized) next_->resource_errors.clear();
  if (!next_->is_settled()) return false;
  if (!shown_.is_complete() || shown_.passes.empty() || !shown_.resource_errors.empty()) return true;
  return next_->is_complete() && next_->resource_errors.empty() && renderer.reserve(*next_);
}

void Versions::adopt_next() {
  for (Pass& pass : next_->passes) {
    const Pass* before = shown_.pass_named(pass.spec->name);
    apply_tweaks(tuning_.carried(*next_->loaded, pass, before), pass);
    if (before == nullptr || before->pipeline != pass.pipeline) continue;
    pass.last_run = before->last_run;
    if (before->given.values() == pass.given.values() && shown_.loaded->textures == next_->loaded->textures)
      pass.last_run_revision = before->last_run_revision;
  }
  tuning_.adopt(*next_->loaded, shown_.passes);
  loader_.follow(tuning_.texture_edit());
  shown_ = *std::exchange(next_, std::nullopt);
  adopted_ = true;
}

}  // namespace kiln::scene
