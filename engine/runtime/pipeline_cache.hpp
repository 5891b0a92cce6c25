// A VkPipelineCache that is kept on disk. The file is a 64-bit checksum, then the driver's data.
#pragma once

#include <filesystem>

#include "engine/gpu/vulkan.hpp"

namespace kiln::runtime {

/// Drivers are known to crash on bad data, so a file that is damaged or another driver's is dropped before
/// the driver sees it, with a "pipeline-cache-dropped" note.
[[nodiscard]] Result<gpu::Owned<VkPipelineCache>> load_pipeline_cache(const gpu::Vulkan& vk,
                                                                      const std::filesystem::path& file,
                                                                      Diagnostics& notes);

[[nodiscard]] Result<void> save_pipeline_cache(const gpu::Vulkan& vk, VkPipelineCache cache,
                                               const std::filesystem::path& file);

}  // namespace kiln::runtime
