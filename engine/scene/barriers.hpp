// Barriers follow from what each command says it will do to each resource.
#pragma once

#include <optional>
#include <vector>

#include "engine/gpu/commands.hpp"

namespace kiln::scene {

struct Dependency {
  gpu::Access before;
  gpu::Access after;

  bool operator==(const Dependency&) const = default;
};

/// What has been done to one resource, in submission order and across frames.
class AccessHistory {
 public:
  AccessHistory() = default;
  /// Of a resource that was last written by `write`, which left it in that layout.
  explicit AccessHistory(const gpu::Access& write) : write_(write) {}

  /// Notes a use, and returns the barrier that must come before it. A buffer's layout is always undefined.
  [[nodiscard]] std::optional<Dependency> use(const gpu::Access& access);

 private:
  /// The last write or change of layout, and the layout now.
  gpu::Access write_;
  /// The reads since, all of which wait for it.
  gpu::Access reads_;
};

/// Gathers the barriers that one command needs into one call.
class Barriers {
 public:
  void image(AccessHistory& history, const gpu::Image& image, const gpu::Access& access);
  void buffer(AccessHistory& history, gpu::Access access);
  /// Records nothing if nothing is needed.
  void record(const gpu::Vulkan& vk, VkCommandBuffer cmd);

 private:
  std::vector<VkImageMemoryBarrier2> images_;
  std::vector<VkMemoryBarrier2> buffers_;
};

}  // namespace kiln::scene
