#include "engine/debug/probe_pipeline.hpp"

#include <algorithm>

#include <fmt/core.h>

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

Result<void> check_probeable(const Environment& environment, const PipelineInputs& inputs, Watch::Kind kind,
                             Stage stage) {
  if (!inputs.layout)
    return fail(codes::probe_off, "probing is off: the host takes only this pipeline's shaders");
  if (kind == Watch::Kind::vertex && stage != Stage::vertex)
    return fail(codes::probe_off, "the pipeline has no vertex shader to probe");
  if (kind != Watch::Kind::vertex && stage != Stage::fragment && stage != Stage::compute)
    return fail(codes::probe_off, "the pipeline has no fragment or compute shader to probe");
  if (!inputs.no_memory.empty()) return fail(codes::probe_off, "probing is off: " + inputs.no_memory);
  if (gpu::may_store(environment.target, stage)) return {};
  return fail(codes::probe_off,
              fmt::format("probing is off: the device's {}StoresAndAtomics is not known to be enabled",
                          stage == Stage::vertex ? "vertexPipeline" : "fragment"));
}

/// Past the shader's own outputs, some of which the host may drop.
std::optional<std::uint32_t> choose_id_location(const gpu::Vulkan& vk, const Reflection& shader,
                                                std::optional<std::uint32_t> location) {
  if (!location || shader.stage != Stage::fragment) return std::nullopt;
  for (const InterfaceVariable& output : shader.outputs) {
    const std::uint32_t count = output.array_lengths.empty() ? 1 : output.array_lengths[0];
    if (output.location) location = std::max(*location, *output.location + count);
  }
  const VkPhysicalDeviceLimits& limits = vk.properties.limits;
  const bool has_room = *location < std::min(limits.maxColorAttachments, limits.maxFragmentOutputAttachments);
  return has_room ? location : std::nullopt;
}

/// With no attachment for ids, early tests are the one way to learn what passes. Under alpha to coverage they
/// would change the depths that are written.
bool wants_early_tests(const DrawDesc& draw) {
  if (draw.id_location) return false;
  return !draw.tests || (!draw.tests->alpha_to_coverage &&
                         (draw.tests->depth_compare != VK_COMPARE_OP_ALWAYS || draw.tests->has_other_tests));
}

Result<instrument::ProbeMap> trace_values(const Reflection& entry, const ProbePipelineDesc& desc,
                                          const DrawDesc& draw, spirv::Module& module) {
  const instrument::ProbeOptions options{
      .set = instrument::relocatable_set,
      .large_batches = desc.large_batches,
      .painted = desc.kind == Watch::Kind::values ? desc.painted : std::nullopt,
      .id_location = draw.id_location,
      .prefers_early_tests = entry.stage == Stage::fragment && !desc.runs_hidden && wants_early_tests(draw)};
  KILN_TRY(instrument::ProbeMap map, instrument::add_probe(module, entry, options));
  instrument::add_probe_exit(module, entry, options, map);
  return map;
}

Result<instrument::ProbeMap> trace_nans(const Environment& environment, const PipelineInputs& inputs,
                                        const DrawDesc& draw, spirv::Module& module) {
  const instrument::NanWatchOptions options{
      .set = instrument::relocatable_set,
      .shared_memory_bytes = (*environment.device)->vk.properties.limits.maxComputeSharedMemorySize,
      .specialization = inputs.specialization.back(),
      .id_location = draw.id_location};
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

Result<runtime::LoadedVersion> with_source_compiled(const Environment& environment,
                                                    const runtime::PipelineVersion& version,
                                                    std::size_t source) {
  runtime::TwinTracker twins;
  std::vector<StepTime> steps;
  Stopwatch stopwatch(steps);
  return runtime::build_version(environment,
                                {.config = version.inputs->config,
                                 .sources = version.sources,
                                 .twins = twins,
                                 .is_wanted = [] { return false; },
                                 .probed_source = source},
                                stopwatch);
}

/// What the host is told that the copy is made from.
std::shared_ptr<const PipelineInputs> inputs_of_copy(const PipelineInputs& plain, std::size_t probed,
                                                     const DrawDesc& draw) {
  auto inputs = std::make_shared<PipelineInputs>(plain);
  // The probed stage is made from the shader, whose inputs have been moved already.
  inputs->input_moves[probed].clear();
  if (draw.id_location) {
    inputs->shaders[probed].reflection.outputs.push_back({.name = std::string(fragment_id_output),
                                                          .type = {.name = "vec4", .rows = 4},
                                                          .location = draw.id_location});
  }
  return inputs;
}

}  // namespace

Result<ProbePipeline> build_probe_pipeline(const Environment& environment,
                                           const runtime::PipelineVersion& version,
                                           const ProbePipelineDesc& desc) {
  const PipelineInputs& inputs = *version.inputs;
  const bool is_first = desc.kind == Watch::Kind::vertex;
  const std::size_t probed = is_first ? 0 : inputs.shaders.size() - 1;
  const Shader& shader = inputs.shaders[probed];
  KILN_CHECK(check_probeable(environment, inputs, desc.kind, shader.reflection.stage));
  if (inputs.originals[probed].is_kept) {
    const std::size_t source = is_first ? 0 : inputs.config->stages.size() - 1;
    KILN_TRY(const runtime::LoadedVersion compiled, with_source_compiled(environment, version, source));
    return build_probe_pipeline(environment, *compiled.version, desc);
  }

  const gpu::Vulkan& vk = (*environment.device)->vk;
  ProbePipeline probe{
      .stage = shader.reflection.stage,
      .draw = {desc.draw.tests, choose_id_location(vk, shader.reflection, desc.draw.id_location),
               desc.draw.transparency},
      .runs_in_order = vk.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU};
  if (!probe.draw.tests && inputs.config->fragment_tests)
    probe.draw.tests = inputs.config->fragment_tests->latest();
  KILN_TRY(spirv::Module module, spirv::parse(shader.words));
  KILN_TRY(probe.map, desc.kind == Watch::Kind::nans
                          ? trace_nans(environment, inputs, probe.draw, module)
                          : trace_values(shader.reflection, desc, probe.draw, module));
  KILN_CHECK(limit_traced_loops(environment, probe.map, module));

  runtime::LazyPipeline::Stages stages = version.plain->stages();
  stages[probed] = std::make_shared<const StageCode>(
      StageCode::Desc{.words = module.words(),
                      .version = shader.reflection.spirv,
                      .report = (*environment.device)->instruments->trace()});
  probe.pipeline =
      std::make_shared<runtime::LazyPipeline>(environment, inputs_of_copy(inputs, probed, probe.draw),
                                              std::move(stages), PipelineRequest::Purpose::probe);
  KILN_CHECK(probe.pipeline->build());
  return probe;
}

}  // namespace kiln::debug
