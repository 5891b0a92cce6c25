#include "engine/runtime/stage_checks.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::runtime {
namespace {

using Kind = PipelineConfig::Kind;

bool is_whole_graphics_pipeline(const std::string& stages) {
  constexpr std::array ahead_of_fragment{"vertex",
                                         "vertex, geometry",
                                         "vertex, tessellation_control, tessellation_evaluation",
                                         "vertex, tessellation_control, tessellation_evaluation, geometry",
                                         "mesh",
                                         "task, mesh"};
  return std::ranges::any_of(ahead_of_fragment, [&](const std::string& ahead) {
    return stages == ahead || stages == ahead + ", fragment";
  });
}

Result<void> check_kinds(Kind kind, std::span<const Shader> shaders) {
  std::string found;
  bool is_mixed = false;
  for (const Shader& shader : shaders) {
    found += fmt::format("{}{}", found.empty() ? "" : ", ", to_string(shader.reflection.stage));
    is_mixed |= bind_point_of(shader.reflection.stage) != bind_point_of(shaders[0].reflection.stage);
  }
  if (kind == Kind::compute && found != "compute")
    return fail(codes::pipeline_stages, fmt::format("a compute pipeline cannot take a {} shader", found));
  if (kind == Kind::graphics && !is_whole_graphics_pipeline(found))
    return fail(codes::pipeline_stages,
                fmt::format("these stages do not make a graphics pipeline: {}", found));
  if (is_mixed)
    return fail(codes::pipeline_stages, fmt::format("these stages cannot be in one pipeline: {}", found));
  return {};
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

Result<void> check_interface(const Reflection& producer, const Reflection& consumer, const Target& target) {
  for (const InterfaceVariable& input : consumer.inputs) {
    if (!input.location) continue;
    const auto output =
        std::ranges::find_if(producer.outputs, [&](const auto& one) { return feeds(one, input); });
    const auto reading = [&] {
      return fmt::format("the {} stage reads '{} {}' at location {}", to_string(consumer.stage),
                         input.type.name, input.name, *input.location);
    };
    if (output == producer.outputs.end())
      return fail(codes::pipeline_interface,
                  fmt::format("{}, which the {} stage does not write", reading(), to_string(producer.stage)));
    const bool is_narrower = output->location == input.location && input.type.base != BaseType::structure &&
                             output->type.rows > input.type.rows;
    if (is_narrower && target.device && !device_has(target, "maintenance4")) {
      return fail(
          codes::pipeline_interface,
          fmt::format("{}, where the {} stage writes a {}: give both one type, or enable maintenance4",
                      reading(), to_string(producer.stage), output->type.name));
    }
  }
  return {};
}

}  // namespace

VkPipelineBindPoint bind_point_of(Stage stage) {
  if (stage >= Stage::ray_generation) return VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
  return stage == Stage::compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
}

Result<void> check_stages(Kind kind, std::span<const Shader> shaders, const Target& target) {
  if (shaders.empty()) return fail(codes::pipeline_stages, "the pipeline has no stages");
  if (kind == Kind::shaders_only) return {};
  KILN_CHECK(check_kinds(kind, shaders));
  if (bind_point_of(shaders[0].reflection.stage) != VK_PIPELINE_BIND_POINT_GRAPHICS) return {};
  for (std::size_t at = 1; at < shaders.size(); ++at)
    KILN_CHECK(check_interface(shaders[at - 1].reflection, shaders[at].reflection, target));
  return {};
}

}  // namespace kiln::runtime
