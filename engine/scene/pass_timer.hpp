// How long the device spends on each pass.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "engine/scene/recording.hpp"

namespace kiln::scene {

class PassTimer {
 public:
  /// By the name of the pass.
  using Milliseconds = std::map<std::string, double, std::less<>>;

  /// Takes in the times of completed frames, and starts on this one's.
  [[nodiscard]] Result<void> start(const Recording& recording, std::int64_t completed, std::size_t passes);
  /// Does nothing in a frame that was not started.
  void end_pass(const Recording& recording, const std::string& name);

  /// Empty on a device that cannot tell.
  [[nodiscard]] const Milliseconds& latest() const { return latest_; }

 private:
  struct FrameQueries {
    gpu::Owned<VkQueryPool> pool;
    std::uint32_t capacity = 0;
    std::int64_t frame = -1;
    std::vector<std::string> names;
  };

  void read(const gpu::Vulkan& vk, const FrameQueries& queries);

  /// Oldest first.
  std::deque<FrameQueries> pending_;
  Milliseconds latest_;
};

}  // namespace kiln::scene
