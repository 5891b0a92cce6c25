#include "engine/runtime/pipeline_version.hpp"

#include <algorithm>

#include "shadergen/passes/instrument/numbers.hpp"

namespace kiln::runtime {
namespace {

Result<std::vector<std::uint32_t>> with_loop_budget(const PipelineInputs& inputs, const Shader& shader,
                                                    PipelineVersion& build, Diagnostics& warnings) {
  instrument::LoopBudget budget{.iterations = inputs.environment.desc.loop_budget,
                                .first_number = std::uint32_t{inputs.config->tag} << 16};
  const bool can_store = may_store(inputs.environment.target, shader.reflection.stage);
  if (can_store) budget.report_set = build.layout->instrument_set;

  KILN_TRY(spirv::Module module, spirv::parse(shader.words));
  const std::size_t loops_before = build.loops.size();
  KILN_CHECK(instrument::limit_loops(module, budget, build.loops));
  if (build.loops.size() == loops_before) return shader.words;
  if (budget.report_set) {
    build.reports_loops = true;
  } else {
    warnings.push_back({Severity::note, "loop-reports-off",
                        "loops that run out of budget are ended but not reported: " +
                            (can_store ? build.layout->no_instrument_set
                                       : "the device is not known to allow stores from this stage")});
  }
  return module.words();
}

LazyPipeline::Stages plain_words(const PipelineInputs& inputs, PipelineVersion& build,
                                 Diagnostics& warnings) {
  LazyPipeline::Stages stages;
  for (const Shader& shader : *inputs.shaders) {
    Result<std::vector<std::uint32_t>> words = inputs.environment.desc.loop_budget == 0
                                                   ? shader.words
                                                   : with_loop_budget(inputs, shader, build, warnings);
    if (!words) {
      warnings.push_back(
          {Severity::warning, "loop-budget-off", "loops have no budget: " + words.error().front().message});
    }
    stages.push_back(std::move(words).value_or(shader.words));
  }
  return stages;
}

Result<LazyPipeline::Stages> twin_words(const PipelineInputs& inputs, PipelineVersion& build) {
  if (!inputs.environment.desc.instant_numbers) return fail("numbers-off", "the host turned them off");
  if (!build.layout->instrument_set) return fail("numbers-off", build.layout->no_instrument_set);
  LazyPipeline::Stages stages;
  for (const std::vector<std::uint32_t>& words : build.plain->words()) {
    KILN_TRY(spirv::Module module, spirv::parse(words));
    KILN_TRY(module,
             instrument::lift_numbers(std::move(module), *build.layout->instrument_set, build.numbers));
    stages.push_back(module.words());
  }
  return stages;
}

/// Whether one's pipelines can stand for the other's. The host's `create` may have looked at any part of the
/// reflection, names included.
bool same_interface(const PipelineVersion& one, const PipelineVersion& other) {
  return one.config == other.config && one.layout == other.layout &&
         std::ranges::equal(*one.shaders, *other.shaders, {}, &Shader::reflection, &Shader::reflection);
}

/// Adopts those of the previous build's pipelines that are the same, and says what that leaves to do.
Road reuse(PipelineVersion& build, const PipelineVersion* previous) {
  if (previous == nullptr || !same_interface(build, *previous)) return Road::full;
  const bool same_twin = build.twin && previous->twin && build.twin->words() == previous->twin->words();
  if (same_twin) build.twin = previous->twin;
  if (same_twin ? build.numbers == previous->numbers : build.plain->words() == previous->plain->words()) {
    build.plain = previous->plain;
    return Road::unchanged;
  }
  return same_twin ? Road::numbers : Road::full;
}

/// Null when the plain pipeline must be built after all.
std::shared_ptr<const InstrumentSet::Slice> prepare_twin(const Environment& environment,
                                                         PipelineVersion& build) {
  if (const Result<void> built = build.twin->build(); !built) {
    build.numbers_off = "the twin cannot be built: " + built.error().front().message;
    return nullptr;
  }
  return (*environment.device)->instruments->store(build.numbers);
}

}  // namespace

bool may_store(const Target& target, Stage stage) {
  if (stage == Stage::compute || stage == Stage::task || stage == Stage::mesh) return true;
  const char* feature =
      stage == Stage::fragment ? "fragmentStoresAndAtomics" : "vertexPipelineStoresAndAtomics";
  return target.device && std::ranges::count(target.device->enabled, feature) != 0;
}

Result<LoadedVersion> build(const Environment& environment,
                            const std::shared_ptr<const PipelineConfig>& config, std::vector<Shader> shaders,
                            const PipelineVersion* previous, const std::function<bool()>& wanted,
                            Stopwatch& stopwatch) {
  const auto next = std::make_shared<PipelineVersion>(PipelineVersion{config});
  LoadedVersion built{.build = next};
  for (const Shader& shader : shaders)
    built.warnings.insert(built.warnings.end(), shader.warnings.begin(), shader.warnings.end());
  next->shaders = std::make_shared<const std::vector<Shader>>(std::move(shaders));
  if (config->kind == PipelineConfig::Kind::shaders_only) {
    next->numbers_off = "the host builds this pipeline itself";
    if (previous != nullptr && previous->config == config &&
        std::ranges::equal(*next->shaders, *previous->shaders, {}, &Shader::words, &Shader::words)) {
      built.road = Road::unchanged;
    }
    return built;
  }

  if (!environment.device) return tl::unexpected(environment.device.error());
  KILN_TRY(next->layout, (*environment.device)->layouts->get(*next->shaders, config->desc.options.layout));
  const PipelineInputs inputs{environment, config, next->layout, next->shaders};
  next->plain = std::make_shared<LazyPipeline>(inputs, plain_words(inputs, *next, built.warnings));
  if (Result<LazyPipeline::Stages> twin = twin_words(inputs, *next)) {
    next->twin = std::make_shared<LazyPipeline>(inputs, std::move(*twin));
  } else {
    next->numbers_off = twin.error().front().message;
  }
  built.road = reuse(*next, previous);
  stopwatch.lap("instrument");
  if (next->plain->pipeline() != VK_NULL_HANDLE) return built;
  if (!wanted()) return fail("superseded", "a newer save has arrived");

  if (built.road != Road::full && next->twin) {
    // An edit that outruns the twin waits for it: that costs what the plain pipeline would, and serves the
    // next.
    const bool waits_for_driver = next->twin->pipeline() == VK_NULL_HANDLE;
    built.slice = prepare_twin(environment, *next);
    stopwatch.lap(waits_for_driver ? "twin pipeline" : "store numbers");
    if (waits_for_driver) built.road = Road::full;
    if (built.slice) return built;
  }
  built.road = Road::full;
  KILN_CHECK(next->plain->build());
  stopwatch.lap("pipeline");
  return built;
}

}  // namespace kiln::runtime
