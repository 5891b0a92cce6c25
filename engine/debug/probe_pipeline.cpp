#include "engine/debug/probe_pipeline.hpp"

#include "engine/gpu/device_target.hpp"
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

Result<std::vector<instrument::Site>> add_tracing(const Environment& environment,
                                                  const PipelineInputs& inputs, Watch::Kind kind,
                                                  spirv::Module& module) {
  const Reflection& entry = inputs.shaders.back().reflection;
  if (kind == Watch::Kind::values) return instrument::add_probe(module, entry, instrument::relocatable_set);
  return instrument::watch_for_nans(
      module, entry,
      {.set = instrument::relocatable_set,
       .shared_memory_bytes = (*environment.device)->vk.properties.limits.maxComputeSharedMemorySize,
       .specialization = inputs.specialization.back()});
}

}  // namespace

Result<ProbePipeline> build_probe_pipeline(const Environment& environment,
                                           const runtime::PipelineVersion& version, Watch::Kind kind) {
  const PipelineInputs& inputs = *version.inputs;
  KILN_CHECK(check_probeable(environment, inputs));
  const Shader& shader = inputs.shaders.back();
  ProbePipeline probe;
  KILN_TRY(spirv::Module module, spirv::parse(shader.words));
  KILN_TRY(probe.sites, add_tracing(environment, inputs, kind, module));
  // The trace has taken the place of loop reports, but loops must still end.
  if (std::vector<instrument::LoopPlace> places; environment.desc.loop_budget != 0)
    KILN_CHECK(instrument::limit_loops(module, {.iterations = environment.desc.loop_budget}, places));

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
