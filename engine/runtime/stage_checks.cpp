#include "engine/runtime/stage_checks.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/passes/reflect/varyings.hpp"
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

using reflection::VaryingPart;

/// The components that it takes, of 32 bits each.
std::uint32_t width_of(const DataType& type) { return type.rows * (type.bits == 64 ? 2 : 1); }

bool feeds(const VaryingPart& output, const VaryingPart& input) {
  return output.location == input.location && output.per_patch == input.per_patch &&
         output.type.base == input.type.base && output.type.bits == input.type.bits &&
         output.component <= input.component &&
         output.component + width_of(output.type) >= input.component + width_of(input.type);
}

Result<std::vector<VaryingPart>> varying_parts(const Shader& shader, spirv::StorageClass storage,
                                               std::span<const SpecValue> values) {
  KILN_TRY(const spirv::Module module, spirv::parse(shader.words));
  return reflection::find_varyings(spirv::Index(module), shader.reflection, storage, values).parts;
}

/// The variable that a part lies in, as "vec4 colour". Reflection has it even if the words are stripped.
std::string declaration_of(std::span<const InterfaceVariable> variables, const VaryingPart& part) {
  const InterfaceVariable* nearest = nullptr;
  for (const InterfaceVariable& variable : variables) {
    // They are in the order of their locations and components.
    if (variable.location && *variable.location <= part.location && variable.component <= part.component)
      nearest = &variable;
  }
  if (nearest == nullptr) return "an input";
  // A block with no instance name goes by its type's.
  return nearest->name == nearest->type.name ? nearest->name : nearest->type.name + ' ' + nearest->name;
}

struct SpecializedStage {
  const Shader& shader;
  std::span<const SpecValue> values;
};

struct UnfedInput {
  VaryingPart input;
  std::string message;
};

Result<std::vector<UnfedInput>> unfed_inputs(SpecializedStage producer, SpecializedStage consumer,
                                             const Target& target) {
  const Reflection& from = producer.shader.reflection;
  const Reflection& to = consumer.shader.reflection;
  std::vector<UnfedInput> unfed;
  if (std::ranges::count(to.inputs, "", &InterfaceVariable::built_in) == 0) return unfed;
  KILN_TRY(const auto outputs, varying_parts(producer.shader, spirv::StorageClass::Output, producer.values));
  KILN_TRY(const auto inputs, varying_parts(consumer.shader, spirv::StorageClass::Input, consumer.values));
  for (const VaryingPart& input : inputs) {
    const auto refuse = [&](const std::string& cause) {
      unfed.push_back({input, fmt::format("the {} stage reads '{}' at location {}, {}", to_string(to.stage),
                                          declaration_of(to.inputs, input), input.location, cause)});
    };
    const auto output = std::ranges::find_if(outputs, [&](const auto& one) { return feeds(one, input); });
    if (output == outputs.end()) {
      const auto other = std::ranges::find(outputs, input.location, &VaryingPart::location);
      refuse(fmt::format("which the {} stage does not write", to_string(from.stage)) +
             (other == outputs.end() ? "" : ": it has '" + declaration_of(from.outputs, *other) + "' there"));
    } else if (output->type.rows > input.type.rows && target.device && !device_has(target, "maintenance4")) {
      refuse(fmt::format("where the {} stage writes '{}': give both one type, or enable maintenance4",
                         to_string(from.stage), declaration_of(from.outputs, *output)));
    }
  }
  return unfed;
}

/// Between a stage and the one before it.
Result<void> check_interface(const PipelineInputs& inputs, std::size_t stage, const Target& target) {
  const auto unfed_between = [&](const Shader& producer, const Shader& consumer) {
    return unfed_inputs({producer, inputs.specialization[stage - 1]},
                        {consumer, inputs.specialization[stage]}, target);
  };
  const Original& from = inputs.originals[stage - 1];
  const Original& to = inputs.originals[stage];
  if (from.is_kept && to.is_kept) return {};
  Result<std::vector<UnfedInput>> unfed = unfed_between(inputs.shaders[stage - 1], inputs.shaders[stage]);
  if (unfed && unfed->empty()) return {};
  if (from.shader != nullptr && to.shader != nullptr) {
    const Result<std::vector<UnfedInput>> before = unfed_between(*from.shader, *to.shader);
    // An original that cannot be read says nothing against the edit.
    if (!before || !unfed) return {};
    std::erase_if(*unfed, [&](const UnfedInput& now) {
      return std::ranges::any_of(*before, [&](const UnfedInput& old) { return feeds(old.input, now.input); });
    });
  }
  if (!unfed) return errors_of(unfed);
  if (unfed->empty()) return {};
  return fail(codes::pipeline_interface, unfed->front().message);
}

}  // namespace

VkPipelineBindPoint bind_point_of(Stage stage) {
  if (stage >= Stage::ray_generation) return VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
  return stage == Stage::compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
}

Result<void> check_stages(const PipelineInputs& inputs, const Target& target) {
  const std::vector<Shader>& shaders = inputs.shaders;
  if (shaders.empty()) return fail(codes::pipeline_stages, "the pipeline has no stages");
  if (inputs.config->kind == Kind::shaders_only) return {};
  KILN_CHECK(check_kinds(inputs.config->kind, shaders));
  if (bind_point_of(shaders[0].reflection.stage) != VK_PIPELINE_BIND_POINT_GRAPHICS) return {};
  for (std::size_t at = 1; at < shaders.size(); ++at) KILN_CHECK(check_interface(inputs, at, target));
  return {};
}

}  // namespace kiln::runtime
