// Takes a stage from RuntimeDesc::pack.
#pragma once

#include "engine/runtime/environment.hpp"
#include "engine/runtime/pipeline_config.hpp"

namespace kiln::runtime {

/// The shader's reflection has the pipeline's specialization applied.
[[nodiscard]] Compilation load_packed(const Environment& environment, const PipelineConfig& config,
                                      const ShaderSource& source);

}  // namespace kiln::runtime
