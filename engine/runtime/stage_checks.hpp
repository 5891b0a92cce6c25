// Whether shaders belong together in a pipeline.
#pragma once

#include "engine/runtime/lazy_pipeline.hpp"

namespace kiln::runtime {

[[nodiscard]] VkPipelineBindPoint bind_point_of(Stage stage);

/// Fails with "pipeline-stages" or "pipeline-interface".
[[nodiscard]] Result<void> check_stages(const PipelineInputs& inputs, const Target& target);

}  // namespace kiln::runtime
