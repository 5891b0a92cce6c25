// Which entry points of its sources' modules a pipeline consists of.
#pragma once

#include "engine/runtime/pipeline_config.hpp"

namespace kiln::runtime {

struct EntryPointName {
  std::string name;
  Stage stage = Stage::vertex;

  bool operator==(const EntryPointName&) const = default;
};

/// In the module's order.
[[nodiscard]] std::vector<EntryPointName> entry_points_of(const Shader& shader);

struct ChosenEntryPoint {
  /// A position among the pipeline's sources.
  std::size_t source = 0;
  EntryPointName entry_point;
};

/// `offered` has the entry points of each source's module. A source gives every one that fits its own choice
/// and the pipeline's kind, and that no other source gives alone. Where that leaves a stage in doubt, it
/// fails with "pipeline-stages".
[[nodiscard]] Result<std::vector<ChosenEntryPoint>> choose_entry_points(
    const PipelineConfig& config, std::span<const std::vector<EntryPointName>> offered);

}  // namespace kiln::runtime
