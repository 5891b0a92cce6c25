// Whether shaders belong together in a pipeline.
#pragma once

#include "engine/runtime/pipeline_config.hpp"

namespace kiln::runtime {

[[nodiscard]] VkPipelineBindPoint bind_point_of(Stage stage);

/// `values` specialize each shader. Fails with "pipeline-stages" or "pipeline-interface".
[[nodiscard]] Result<void> check_stages(PipelineConfig::Kind kind, std::span<const Shader> shaders,
                                        std::span<const std::vector<SpecValue>> values, const Target& target);

}  // namespace kiln::runtime
