#include "engine/runtime/statistics.hpp"

#include "engine/gpu/executable_statistics.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::runtime {
namespace {

bool gives_statistics(const Environment& environment) {
  return environment.device && device_has(environment.target, "pipelineExecutableInfo") &&
         (*environment.device)->vk.GetPipelineExecutableStatisticsKHR != nullptr;
}

/// A version's plain code has the loop budget in it, which is no part of what the user wrote.
LazyPipeline::Stages stages_as_written(const PipelineVersion& version) {
  LazyPipeline::Stages stages;
  for (const VersionStage& stage : version.stages) {
    stages.push_back(stage.code->plain);
    if (stage.code->loops.empty()) continue;
    const Shader& shader = *version.sources[*stage.source]->compiled().shader;
    stages.back() = std::make_shared<const StageCode>(StageCode::Desc{shader.words, shader.reflection.spirv});
  }
  return stages;
}

Result<std::vector<PipelineStatistic>> measure(const Environment& environment, PipelineInputs inputs,
                                               const LazyPipeline::Stages& stages,
                                               const StatisticsBuilder& builder) {
  auto config = std::make_shared<PipelineConfig>(*inputs.config);
  config->create = [&](PipelineRequest request) {
    // No later run has a use for this pipeline.
    request.cache = VK_NULL_HANDLE;
    return builder(request, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR);
  };
  inputs.config = std::move(config);
  LazyPipeline pipeline(environment, std::make_shared<const PipelineInputs>(std::move(inputs)), stages,
                        PipelineRequest::Purpose::plain);
  KILN_CHECK(pipeline.build(Pace::thorough));
  if (pipeline.object()->pipeline == VK_NULL_HANDLE)
    return fail(codes::vulkan_error, "only a VkPipeline has statistics, and the host made none");

  KILN_TRY(const std::vector<gpu::Executable> executables,
           gpu::executables_of((*environment.device)->vk, pipeline.object()->pipeline));
  std::vector<PipelineStatistic> figures;
  for (const gpu::Executable& executable : executables) {
    for (const gpu::Executable::Statistic& one : executable.statistics)
      figures.push_back({executable.name, one.name, one.description, one.value});
  }
  if (figures.empty()) return fail(codes::vulkan_error, "the driver gives no figures for this pipeline");
  return figures;
}

}  // namespace

Statistics::Statistics(const Environment& environment, SlotTable& slots)
    : environment_(environment),
      slots_(slots),
      is_supported_(gives_statistics(environment)),
      jobs_(1, environment.desc.run_job) {}

void Statistics::note_version(const Slot& slot) {
  const PipelineVersion& version = *slot.version;
  if (!is_supported_ || !version.plain) return;
  Entry& entry = entries_[{slot.id}];
  if (entry.plain.lock() == version.plain) return;
  entry.plain = version.plain;
  entry.is_delivered = false;
  entry.previous = std::exchange(entry.newest, std::make_shared<Measurement>());
  entry.newest->inputs = version.inputs;
  entry.newest->stages = stages_as_written(version);
  // The host is about to destroy the layout that the earlier code would be built with.
  if (entry.previous && entry.previous->inputs &&
      entry.previous->inputs->config->layout_changes != version.inputs->config->layout_changes)
    entry.previous = nullptr;
}

void Statistics::set_builder(Pipeline pipeline, StatisticsBuilder builder) {
  if (is_supported_ && slots_.find(pipeline) != nullptr) entries_[pipeline].builder = std::move(builder);
}

StatisticsState Statistics::request(Pipeline pipeline) {
  if (!is_supported_)
    return {.unavailable = "the device lacks VK_KHR_pipeline_executable_properties, or has not enabled it"};
  const Slot* slot = slots_.find(pipeline);
  if (slot == nullptr || !slot->version) return {.unavailable = "the pipeline has no good save"};
  if (slot->version->stages.empty()) return {.unavailable = "the host takes only the shaders"};
  Entry& entry = entries_[pipeline];
  const StatisticsBuilder& builder = entry.builder ? entry.builder : slot->config->create_with_flags;
  if (!builder)
    return {.unavailable = "the host creates this pipeline, and has not called set_statistics_builder"};
  // A number edit shows before it is compiled.
  if (!slot->version->plain) return {};

  if (entry.is_delivered) {
    const auto& figures = *entry.newest->figures.peek();
    return {figures.has_value(), figures ? "" : figures.error().front().message};
  }
  measure_later(entry.newest, builder);
  measure_later(entry.previous, builder);
  awaited_.insert(pipeline);
  return {};
}

void Statistics::measure_later(const std::shared_ptr<Measurement>& measurement,
                               const StatisticsBuilder& builder) {
  if (!measurement || !measurement->inputs) return;
  jobs_.run_in_background([this, wanted = std::weak_ptr(measurement), builder,
                           inputs = std::exchange(measurement->inputs, nullptr),
                           stages = std::exchange(measurement->stages, {})] {
    const std::shared_ptr<Measurement> held = wanted.lock();
    if (!held) return;
    held->figures.get([&] { return measure(environment_, *inputs, stages, builder); });
    if (environment_.desc.wake) environment_.desc.wake();
  });
}

void Statistics::deliver() {
  std::erase_if(awaited_, [&](Pipeline pipeline) {
    Slot* slot = slots_.find(pipeline);
    if (slot == nullptr) return true;
    Entry& entry = entries_[pipeline];
    // A later save has come, which nobody has asked about yet.
    if (entry.newest->inputs) return true;
    const auto* newest = entry.newest->figures.peek();
    const auto* previous = entry.previous ? entry.previous->figures.peek() : nullptr;
    if (newest == nullptr || (entry.previous && previous == nullptr)) return false;

    const std::vector<PipelineStatistic> none;
    slot->status.statistics = newest->value_or(none);
    slot->status.previous_statistics = *newest && previous != nullptr ? previous->value_or(none) : none;
    entry.is_delivered = true;
    return true;
  });
}

}  // namespace kiln::runtime
