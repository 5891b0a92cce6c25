// Barriers follow from what each command says it will do to each resource.
#pragma once

#include <vector>

#include "engine/gpu/commands.hpp"

namespace kiln::scene {

/// What has been done to one resource, in submission order and across frames.
struct AccessHistory {
  /// The last write or change of layout. Its layout is the one that the image has now.
  gpu::Access write;
  /// The reads since, all of which wait for it.
  gpu::Access reads;
};

/// Takes all the uses that one command makes, and records the barriers that it needs in one call. Several
/// uses of one resource count as one.
class Barriers {
 public:
  Barriers& image(AccessHistory& history, const gpu::Image& image, const gpu::Access& access);
  Barriers& buffer(AccessHistory& history, const gpu::Access& access);
  void record(const gpu::Vulkan& vk, VkCommandBuffer cmd);

 private:
  struct Use {
    AccessHistory* history;
    /// Null for a buffer.
    const gpu::Image* image;
    gpu::Access access;
  };

  Barriers& add(const Use& use);

  std::vector<Use> uses_;
};

}  // namespace kiln::scene
