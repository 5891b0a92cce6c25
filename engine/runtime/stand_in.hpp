#pragma once

#include "engine/gpu/frame.hpp"
#include "engine/runtime/pipeline_version.hpp"

namespace kiln::runtime {

/// Something that draws in a pipeline's stead. The runtime knows the probe only by this, so a host that never
/// debugs links none of it.
class StandIn {
 public:
  virtual ~StandIn() = default;

  virtual void begin_frame(const gpu::Frame& frame) = 0;
  /// Returns whether it bound anything.
  virtual bool bind(VkCommandBuffer cmd, Pipeline pipeline,
                    const std::shared_ptr<const PipelineVersion>& build) = 0;
};

}  // namespace kiln::runtime
