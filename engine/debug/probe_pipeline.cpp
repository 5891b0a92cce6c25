#include "engine/debug/probe_pipeline.hpp"

#include "engine/gpu/device_target.hpp"
#include "engine/runtime/loop_reports.hpp"
#include "engine/runtime/version_twin.hpp"
#include "shadergen/passes/instrument/nan_watch.hpp"
#include "shadergen/passes/instrument/probe.hpp"
#include "shadergen/passes/instrument/relocate.hpp"

namespace kiln::debug {
namespace {

using runtime::Environment;
using runtime::PipelineInputs;
using runtime::StageCode;

Result<void> check_probeable(const Environment& environment, const PipelineInputs& inputs) {
  if (!inputs.layout)
    return fail(codes::probe_off, "probing is off: the host takes only this pipeline's shaders");
  const Stage stage = inputs.shaders.back().reflection.stage;
  if (stage != Stage::fragment && stage != Stage::compute)
    return fail(codes::probe_off, "only fragment and compute shaders can be probed");
  if (!inputs.no_memory.empty()) return fail(codes::probe_off, "probing is off: " + inputs.no_memory);
  if (!gpu::may_store(environment.target, stage))
    return fail(codes::probe_off,
                "probing is off: the device's fragmentStoresAndAtomics is not known to be enabled");
  return {};
}

Result<instrument::ProbeMap> trace_values(const PipelineInputs& inputs, bool large_batches,
                                          spirv::Module& module) {
  const Reflection& entry = inputs.shaders.back().reflection;
  KILN_TRY(instrument::ProbeMap map,
           instrument::add_probe(module, entry, {instrument::relocatable_set, large_batches}));
  instrument::flag_nans(module, entry, instrument::relocatable_set, instrument::probe_layout::nan_flag);
  return map;
}

Result<instrument::ProbeMap> trace_nans(const Environment& environment, const PipelineInputs& inputs,
                                        spirv::Module& module) {
  const instrument::NanWatchOptions options{
      .set = instrument::relocatable_set,
      .shared_memory_bytes = (*environment.device)->vk.properties.limits.maxComputeSharedMemorySize,
      .specialization = inputs.specialization.back()};
  instrument::ProbeMap map;
  KILN_TRY(map.sites, instrument::watch_for_nans(module, inputs.shaders.back().reflection, options));
  return map;
}

/// Nobody hears this copy's loop report, which is in the trace. It serves only to stop loops early.
Result<void> limit_traced_loops(const Environment& environment, const instrument::ProbeMap& map,
                                spirv::Module& module) {
  instrument::LoopBudget budget = runtime::loop_budget_of(environment);
  if (budget.iterations == 0) return {};
  if (budget.stops_early) budget.report_set = instrument::relocatable_set;
  budget.report_start = instrument::trace_loop_report;
  budget.probe = map.exemptions;
  std::vector<instrument::LoopPlace> places;
  return instrument::limit_loops(module, budget, places);
}

Result<runtime::LoadedVersion> with_last_stage_compiled(const Environment& environment,
                                                        const runtime::PipelineVersion& version) {
  runtime::TwinTracker twins;
  std::vector<StepTime> steps;
  Stopwatch stopwatch(steps);
  return runtime::build_version(environment,
                                {.config = version.inputs->config,
                                 .sources = version.sources,
                                 .twins = twins,
                                 .is_wanted = [] { return false; },
                                 .is_for_probe = true},
                                stopwatch);
}

}  // namespace

Result<ProbePipeline> build_probe_pipeline(const Environment& environment,
                                           const runtime::PipelineVersion& version, Watch::Kind kind,
                                           bool large_batches) {
  const PipelineInputs& inputs = *version.inputs;
  KILN_CHECK(check_probeable(environment, inputs));
  if (inputs.originals.back().is_kept) {
    KILN_TRY(const runtime::LoadedVersion compiled, with_last_stage_compiled(environment, version));
    return build_probe_pipeline(environment, *compiled.version, kind, large_batches);
  }
  const Shader& shader = inputs.shaders.back();
  ProbePipeline probe;
  KILN_TRY(spirv::Module module, spirv::parse(shader.words));
  KILN_TRY(probe.map, kind == Watch::Kind::values ? trace_values(inputs, large_batches, module)
                                                  : trace_nans(environment, inputs, module));
  KILN_CHECK(limit_traced_loops(environment, probe.map, module));

  runtime::LazyPipeline::Stages stages = version.plain->stages();
  stages.back() = std::make_shared<const StageCode>(
      StageCode::Desc{.words = module.words(),
                      .version = shader.reflection.spirv,
                      .report = (*environment.device)->instruments->trace()});
  probe.pipeline = std::make_shared<runtime::LazyPipeline>(environment, version.inputs, std::move(stages),
                                                           PipelineRequest::Purpose::probe);
  KILN_CHECK(probe.pipeline->build());
  return probe;
}

}  // namespace kiln::debug
