#include "engine/runtime/stages.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/runtime/full_screen.hpp"
#include "engine/runtime/load_source.hpp"

namespace kiln::runtime {
namespace {

CompileOptions compile_options(const Environment& environment, const PipelineConfig& config,
                               const FileReader& read_file) {
  // Lines serve loop reports and the probe, which need the set that the runtime binds.
  const bool wants_lines = config.kind != PipelineConfig::Kind::shaders_only &&
                           (environment.desc.instant_numbers || environment.desc.loop_budget != 0);
  CompileOptions options{.target = environment.target,
                         .include_dirs = environment.desc.include_dirs,
                         .defines = config.defines(environment.desc.defines),
                         .optimize = environment.desc.optimize,
                         .debug_lines = wants_lines,
                         .read_file = read_file};
  options.graph_nodes = environment.desc.graph_nodes;
  return options;
}

/// The stages of a pipeline take the same steps, which are added up.
void add_steps(std::vector<StepTime>& steps, const std::vector<StepTime>& more) {
  for (const StepTime& step : more) {
    const auto same = std::ranges::find(steps, step.step, &StepTime::step);
    if (same == steps.end()) {
      steps.push_back(step);
    } else {
      same->duration += step.duration;
    }
  }
}

Result<void> check_kinds(PipelineConfig::Kind kind, std::span<const Shader> shaders) {
  std::string found;
  for (const Shader& shader : shaders)
    found += fmt::format("{}{}", found.empty() ? "" : ", ", to_string(shader.reflection.stage));
  if (kind == PipelineConfig::Kind::compute && found != "compute") {
    return fail("pipeline-stages", fmt::format("a compute pipeline cannot take a {} shader", found));
  }
  if (kind != PipelineConfig::Kind::graphics) return {};
  for (const std::string_view geometry :
       {"vertex", "vertex, geometry", "vertex, tessellation_control, tessellation_evaluation",
        "vertex, tessellation_control, tessellation_evaluation, geometry", "mesh", "task, mesh"}) {
    if (found == geometry || found == fmt::format("{}, fragment", geometry)) return {};
  }
  return fail("pipeline-stages", fmt::format("these stages do not make a graphics pipeline: {}", found));
}

/// Whether an output covers the input. Blocks, and arrays or matrices that start elsewhere, are given the
/// benefit of the doubt.
bool feeds(const InterfaceVariable& output, const InterfaceVariable& input) {
  if (!output.location || *output.location > *input.location) return false;
  const bool spans_locations =
      output.type.base == BaseType::structure || output.type.columns > 1 || !output.array_lengths.empty();
  if (*output.location < *input.location || output.type.base == BaseType::structure) return spans_locations;
  return input.type.base == BaseType::structure ||
         (output.type.base == input.type.base && output.type.bits == input.type.bits &&
          output.component <= input.component &&
          output.component + output.type.rows >= input.component + input.type.rows);
}

Result<void> check_interface(const Reflection& producer, const Reflection& consumer) {
  for (const InterfaceVariable& input : consumer.inputs) {
    if (!input.location ||
        std::ranges::any_of(producer.outputs, [&](const auto& output) { return feeds(output, input); }))
      continue;
    return fail("pipeline-interface",
                fmt::format("the {} stage reads '{} {}' at location {}, which the {} stage does not write",
                            to_string(consumer.stage), input.type.name, input.name, *input.location,
                            to_string(producer.stage)));
  }
  return {};
}

Result<void> assemble_pipeline(const PipelineConfig& config, std::vector<Shader>& shaders) {
  if (shaders.empty()) return fail("pipeline-stages", "the pipeline has no stages");
  if (config.kind == PipelineConfig::Kind::graphics && shaders.size() == 1 &&
      shaders[0].reflection.stage == Stage::fragment) {
    shaders.insert(shaders.begin(), full_screen_vertex_shader(shaders[0].reflection));
  }
  KILN_CHECK(check_kinds(config.kind, shaders));
  for (std::size_t i = 1; config.kind == PipelineConfig::Kind::graphics && i < shaders.size(); ++i) {
    KILN_CHECK(check_interface(shaders[i - 1].reflection, shaders[i].reflection));
  }
  return config.desc.options.accept ? config.desc.options.accept(shaders) : Result<void>();
}

}  // namespace

Result<std::vector<Shader>> compile_stages(const Environment& environment, const PipelineConfig& config,
                                           const FileReader& read_file, std::vector<StepTime>& steps) {
  const CompileOptions options = compile_options(environment, config, read_file);
  std::vector<Shader> shaders;
  Diagnostics errors;
  // A broken stage does not stop the others: their errors are wanted, and so are their dependencies.
  for (const ShaderSource& source : config.desc.stages) {
    Compilation compiled =
        load_source(environment.desc, config, source, options, !config.validates_late(environment.desc));
    add_steps(steps, compiled.steps);
    if (compiled.shader) {
      shaders.push_back(std::move(*compiled.shader));
      continue;
    }
    for (Diagnostic& error : compiled.shader.error()) {
      if (std::ranges::count(errors, error) == 0) errors.push_back(std::move(error));
    }
  }
  if (!errors.empty()) return tl::unexpected(std::move(errors));
  KILN_CHECK(assemble_pipeline(config, shaders));
  return shaders;
}

std::string main_file(const PipelineConfig& config) {
  return config.desc.stages.empty() ? "" : config.desc.stages.back().file.string();
}

}  // namespace kiln::runtime
