// Whether an edit fits what the program feeds its pipeline. The runtime checks the layout and the other
// stages.
#pragma once

#include "engine/layer/pipelines/recipe.hpp"

namespace kiln::layer {

/// The layout that edits must fit. Absent with descriptor heaps.
[[nodiscard]] std::optional<HostLayout> layout_for_edits(const ProgramPipeline& pipeline);

/// Checks vertex inputs, the types of images and colours, and a shader object's neighbours, which Kiln cannot
/// know. `sources` and `shaders` are in the order of the pipeline's stages.
[[nodiscard]] Result<void> check_edit(const ProgramPipeline& pipeline, std::span<const ShaderSource> sources,
                                      std::span<const Shader> shaders);

}  // namespace kiln::layer
