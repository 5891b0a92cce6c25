#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace kiln::gpu {

/// The frame being recorded.
struct Frame {
  VkCommandBuffer cmd = VK_NULL_HANDLE;
  std::int64_t number = 0;
  /// The device has finished this frame and all before it.
  std::int64_t completed = -1;
};

/// Keeps objects alive until the last frame that uses them has completed.
class Retirement {
 public:
  using Object = std::shared_ptr<const void>;

  void keep(Object object, std::int64_t last_use) { waiting_.emplace_back(std::move(object), last_use); }

  /// Returns what is no longer in use. Dropping the result destroys it.
  std::vector<Object> release(std::int64_t completed) {
    std::vector<Object> released;
    for (auto& [object, last_use] : waiting_) {
      if (last_use <= completed) released.push_back(std::move(object));
    }
    std::erase_if(waiting_, [](const auto& entry) { return entry.first == nullptr; });
    return released;
  }

 private:
  std::vector<std::pair<Object, std::int64_t>> waiting_;
};

}  // namespace kiln::gpu
