// Builds a graphics pipeline from two libraries, so that an edit compiles only the half that it changed.
#pragma once

#include <mutex>

#include "engine/gpu/pipeline_libraries.hpp"
#include "engine/runtime/environment.hpp"
#include "engine/runtime/weak_cache.hpp"

namespace kiln::runtime {

/// Serves the saves of one pipeline, whose state follows from its shaders. Any thread may call it.
class LibraryCache {
 public:
  using Library = std::shared_ptr<const gpu::Owned<VkPipeline>>;

  explicit LibraryCache(const gpu::Vulkan& vk) : vk_(vk) {}

  /// `info` has the request's stages. It appends the libraries, which must outlive the pipeline.
  [[nodiscard]] Result<VkPipeline> link(const VkGraphicsPipelineCreateInfo& info,
                                        const PipelineRequest& request, std::vector<Library>& libraries);

 private:
  [[nodiscard]] Result<Library> library_for(gpu::Half half, const VkGraphicsPipelineCreateInfo& info,
                                            const PipelineRequest& request);

  const gpu::Vulkan& vk_;
  std::mutex mutex_;
  WeakCache<const gpu::Owned<VkPipeline>> libraries_;
};

}  // namespace kiln::runtime
