#include "engine/runtime/entry_points.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/runtime/stage_checks.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/spirv/index.hpp"
#include "shadergen/spirv/stages.hpp"

namespace kiln::runtime {
namespace {

using Kind = PipelineConfig::Kind;
using EntryPointNames = std::vector<EntryPointName>;

std::string list_of(const EntryPointNames& entry_points) {
  std::string text;
  for (const auto& [name, stage] : entry_points)
    text += fmt::format("{}'{}' ({})", text.empty() ? "" : ", ", name, to_string(stage));
  return text;
}

/// Narrows the list, unless that would leave nothing, which a later check then explains.
void prefer(EntryPointNames& entry_points, const auto& is_wanted) {
  if (std::ranges::any_of(entry_points, is_wanted)) std::erase_if(entry_points, std::not_fn(is_wanted));
}

Result<EntryPointNames> candidates_of(const PipelineConfig& config, const ShaderSource& source,
                                      const EntryPointNames& offered) {
  EntryPointNames fitting = offered;
  std::erase_if(fitting, [&](const EntryPointName& entry) {
    return (source.stage && entry.stage != source.stage) ||
           (!source.entry_point.empty() && entry.name != source.entry_point);
  });
  if (fitting.empty())
    return fail(codes::pipeline_stages, "the module has no such entry point, only " + list_of(offered),
                to_utf8(source.file));

  if (config.kind == Kind::compute || config.kind == Kind::graphics) {
    const VkPipelineBindPoint point =
        config.kind == Kind::compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    prefer(fitting, [&](const EntryPointName& entry) { return bind_point_of(entry.stage) == point; });
  }
  // A shader's reflection is a choice too, though alone it cannot stand for a whole graphics pipeline.
  if (source.built) {
    const Reflection& own = source.built->reflection;
    const bool is_alone = config.kind == Kind::graphics && config.stages.size() == 1;
    prefer(fitting, [&](const EntryPointName& entry) {
      return entry.stage == own.stage ? entry.name == own.entry_point : is_alone;
    });
  }
  return fitting;
}

/// Only a ray-tracing pipeline can have a stage twice.
Result<void> check_unambiguous(const EntryPointNames& entry_points, const ShaderSource& source) {
  for (const EntryPointName& entry : entry_points) {
    if (bind_point_of(entry.stage) == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR ||
        std::ranges::count(entry_points, entry.stage, &EntryPointName::stage) == 1)
      continue;
    return fail(codes::pipeline_stages,
                fmt::format("the module has the entry points {}: choose with ShaderSource::entry_point",
                            list_of(entry_points)),
                to_utf8(source.file));
  }
  return {};
}

/// Task and mesh shaders come ahead of the fragment shader. Ray-tracing stages keep the host's order.
int place_in_pipeline(const ChosenEntryPoint& chosen) {
  const Stage stage = chosen.entry_point.stage;
  return stage == Stage::fragment ? static_cast<int>(Stage::ray_generation)
                                  : static_cast<int>(std::min(stage, Stage::ray_generation));
}

}  // namespace

std::vector<EntryPointName> entry_points_of(const Shader& shader) {
  EntryPointNames names;
  if (const Result<spirv::Module> module = spirv::parse(shader.words)) {
    for (const spirv::Instruction instruction : (*module)[spirv::Section::entry_points]) {
      const spirv::EntryPoint entry(instruction);
      if (const std::optional<Stage> stage = spirv::stage_of_model(entry.model))
        names.push_back({std::string(entry.name), *stage});
    }
  }
  // What is wrong with such words is for the validator to say.
  if (names.empty()) names.push_back({shader.reflection.entry_point, shader.reflection.stage});
  return names;
}

Result<std::vector<ChosenEntryPoint>> choose_entry_points(const PipelineConfig& config,
                                                          std::span<const EntryPointNames> offered) {
  std::vector<EntryPointNames> candidates;
  std::vector<Stage> given_alone;
  for (std::size_t at = 0; at < offered.size(); ++at) {
    KILN_TRY(candidates.emplace_back(), candidates_of(config, config.stages[at], offered[at]));
    if (candidates.back().size() == 1) given_alone.push_back(candidates.back().front().stage);
  }

  std::vector<ChosenEntryPoint> chosen;
  bool has_whole_module = false;
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    const ShaderSource& source = config.stages[at];
    EntryPointNames& entry_points = candidates[at];
    if (entry_points.size() > 1) {
      has_whole_module = true;
      std::erase_if(entry_points, [&](const EntryPointName& entry) {
        const auto is_same = [&](const ChosenEntryPoint& earlier) {
          return earlier.entry_point == entry && config.stages[earlier.source].file == source.file;
        };
        const bool is_graphics = bind_point_of(entry.stage) == VK_PIPELINE_BIND_POINT_GRAPHICS;
        return (is_graphics && std::ranges::count(given_alone, entry.stage) != 0) ||
               std::ranges::any_of(chosen, is_same);
      });
      if (config.kind != Kind::shaders_only) KILN_CHECK(check_unambiguous(entry_points, source));
    }
    for (EntryPointName& entry : entry_points) chosen.push_back({at, std::move(entry)});
  }
  if (has_whole_module) std::ranges::stable_sort(chosen, {}, place_in_pipeline);
  return chosen;
}

}  // namespace kiln::runtime
