// Where a stage's shader comes from: the host, a pack or a compiler.
#pragma once

#include "engine/runtime/pipeline_config.hpp"

namespace kiln::runtime {

/// Turns off in `desc` what a pack, or a runtime without a compiler, has no use for.
void suit_to_sources(RuntimeDesc& desc);

/// The shader's reflection has the pipeline's specialization applied.
[[nodiscard]] Compilation load_source(const RuntimeDesc& runtime, const PipelineConfig& config,
                                      const ShaderSource& source, CompileOptions options, bool validate);

}  // namespace kiln::runtime
