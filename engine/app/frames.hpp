#pragma once

#include <memory>
#include <vector>

#include "engine/app/device.hpp"
#include "engine/gpu/frame.hpp"

namespace kiln::app {

/// A command buffer and a fence for each frame in flight.
class Frames {
 public:
  [[nodiscard]] static Result<std::unique_ptr<Frames>> create(const Device& device, std::uint32_t in_flight);
  /// Waits for the device. Declare it after whatever its frames use, so that it goes first.
  ~Frames();
  Frames(const Frames&) = delete;
  Frames& operator=(const Frames&) = delete;

  /// Waits for a free command buffer, and starts recording. A frame that is not submitted can be begun again.
  [[nodiscard]] Result<gpu::Frame> begin();

  /// Transfers wait for `acquired`, if there is one.
  [[nodiscard]] Result<void> submit(VkSemaphore acquired = VK_NULL_HANDLE,
                                    VkSemaphore rendered = VK_NULL_HANDLE);

  /// Waits for every submitted frame.
  [[nodiscard]] Result<void> finish();

 private:
  struct Slot {
    gpu::Owned<VkCommandPool> pool;
    gpu::Owned<VkFence> done;
    VkCommandBuffer cmd = VK_NULL_HANDLE;
  };

  explicit Frames(const Device& device) : device_(device) {}

  Slot& slot_of(std::int64_t frame) { return slots_[static_cast<std::size_t>(frame) % slots_.size()]; }
  Result<void> wait_for(std::int64_t frame);

  const Device& device_;
  std::vector<Slot> slots_;
  std::int64_t next_ = 0;
  std::int64_t completed_ = -1;
};

}  // namespace kiln::app
