// Shows which pixels a pipeline draws.
#pragma once

#include "engine/layer/pipelines/replacement.hpp"

namespace kiln::layer {

[[nodiscard]] bool can_tint(const ProgramPipeline& pipeline);

/// Draws as `edited` does, or else as the program's pipeline, but with its colours mostly magenta. Any thread
/// may call it.
[[nodiscard]] Result<std::shared_ptr<const Replacement>> build_tinted(
    const Next& next, const ProgramPipeline& pipeline, std::shared_ptr<const Replacement> edited);

}  // namespace kiln::layer
