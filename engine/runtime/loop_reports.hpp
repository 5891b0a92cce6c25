// Brings back what shaders wrote when their loop budget ran out.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "engine/runtime/environment.hpp"

namespace kiln::runtime {

/// Records a barrier from what instrumented shaders have written so far.
void show_writes_to_host(const gpu::Vulkan& vk, VkCommandBuffer cmd);

class LoopReports {
 public:
  struct Report {
    std::int64_t frame;
    /// As PipelineVersion::loops describes it.
    std::uint32_t number;
  };

  /// Records the barrier that shows earlier frames' reports to the host, if any may have written one, and
  /// returns those that have arrived.
  [[nodiscard]] std::vector<Report> begin_frame(const DeviceObjects& device, VkCommandBuffer cmd,
                                                std::int64_t frame, std::int64_t last_completed);

  /// Where this frame's reports go.
  [[nodiscard]] std::uint32_t place_for(std::int64_t frame);

 private:
  struct Pending {
    std::int64_t frame;
    std::uint32_t place;
    /// The later frame that holds its barrier.
    std::optional<std::int64_t> visible_after;
  };

  std::deque<Pending> pending_;
  std::uint32_t next_place_ = 0;
};

}  // namespace kiln::runtime
