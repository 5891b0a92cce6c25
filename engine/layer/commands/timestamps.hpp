#pragma once

#include "engine/layer/pipelines/recipe.hpp"

namespace kiln::layer {

struct GpuTime {
  ObjectKey key = 0;
  double milliseconds = 0;
};

/// Times the runs of draws or dispatches in one command buffer. Where the device fails it, a run is left out.
class Timestamps {
 public:
  Timestamps(const Next& next, std::uint32_t family) : next_(next), family_(family) {}

  /// A run stays within one subpass. `views` is the most that the pass may have.
  void start(VkCommandBuffer cmd, ObjectKey key, std::uint32_t views);
  void stop(VkCommandBuffer cmd);
  [[nodiscard]] bool is_timing(ObjectKey key) const {
    return is_running_ && pools_.back().runs.back().key == key;
  }
  [[nodiscard]] bool is_empty() const { return pools_.empty(); }

  /// Into a command buffer that runs before each submission.
  void reset(VkCommandBuffer cmd) const;
  /// Adds those that are available.
  void read(std::vector<GpuTime>& times) const;

 private:
  struct Run {
    ObjectKey key = 0;
    std::uint32_t start = 0;
    std::uint32_t end = 0;
  };
  struct Pool {
    gpu::Owned<VkQueryPool> handle;
    std::uint32_t used = 0;
    std::vector<Run> runs;
  };

  const Next& next_;
  std::uint32_t family_;
  std::vector<Pool> pools_;
  bool is_running_ = false;
};

}  // namespace kiln::layer
