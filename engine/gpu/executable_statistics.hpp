// The driver's figures for a pipeline, by VK_KHR_pipeline_executable_properties.
#pragma once

#include <string>
#include <vector>

#include "engine/gpu/vulkan.hpp"

namespace kiln::gpu {

/// One piece of code that the driver made, from one stage or several.
struct Executable {
  struct Statistic {
    std::string name;
    std::string description;
    double value = 0;
  };

  /// Unique in its pipeline.
  std::string name;
  std::vector<Statistic> statistics;
};

/// The pipeline must have been created with VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR. Hashes are left
/// out, since they measure nothing.
[[nodiscard]] Result<std::vector<Executable>> executables_of(const Vulkan& vk, VkPipeline pipeline);

}  // namespace kiln::gpu
