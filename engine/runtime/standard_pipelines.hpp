// Compute and graphics pipelines, which Kiln creates from a request as any host would.
#pragma once

#include "engine/runtime/environment.hpp"
#include "engine/runtime/library_cache.hpp"
#include "engine/runtime/pipeline_config.hpp"

namespace kiln::runtime {

[[nodiscard]] Result<PipelineObject> create_compute(const Environment& environment,
                                                    const PipelineRequest& request,
                                                    VkPipelineCreateFlags flags);

/// It does not look at the description's stages or options. `libraries` may be null. With `flags`, it fails
/// if the description's `create` goes round GraphicsRequest::build, which adds them.
[[nodiscard]] Result<PipelineObject> create_graphics(const Environment& environment, const GraphicsDesc& desc,
                                                     NotedFragmentTests& tests,
                                                     const std::shared_ptr<LibraryCache>& libraries,
                                                     const PipelineRequest& request,
                                                     VkPipelineCreateFlags flags);

}  // namespace kiln::runtime
